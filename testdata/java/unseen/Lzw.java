// args: 400 5
// bench-args: 250000 5
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Compresses random text by Lempel, Ziv and Welch, with the library's collections, and expands it. */
public class Lzw {
    record Phrase(int prefix, char last) {}

    static List<Integer> compress(String text) {
        Map<Phrase, Integer> codes = new HashMap<>();
        List<Integer> output = new ArrayList<>();
        int current = text.charAt(0);
        for (int i = 1; i < text.length(); i++) {
            Phrase longer = new Phrase(current, text.charAt(i));
            Integer known = codes.get(longer);
            if (known != null) {
                current = known;
            } else {
                output.add(current);
                codes.put(longer, 256 + codes.size());
                current = longer.last();
            }
        }
        output.add(current);
        return output;
    }

    static String expand(List<Integer> codes) {
        List<String> phrases = new ArrayList<>();
        for (char c = 0; c < 256; c++) {
            phrases.add(String.valueOf(c));
        }
        StringBuilder text = new StringBuilder();
        String previous = null;
        for (int code : codes) {
            String phrase = code < phrases.size() ? phrases.get(code) : previous + previous.charAt(0);
            if (previous != null) {
                phrases.add(previous + phrase.charAt(0));
            }
            text.append(phrase);
            previous = phrase;
        }
        return text.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[1]));
        StringBuilder text = new StringBuilder();
        for (int length = Integer.parseInt(args[0]); length > 0; length--) {
            text.append("eeettaao ns".charAt(random.nextInt(11)));
        }
        List<Integer> codes = compress(text.toString());
        System.out.println(codes.size() + " codes, intact: " + expand(codes).contentEquals(text));
    }
}
