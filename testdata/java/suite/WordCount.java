// args: 300 6
// bench-args: 50000 6
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Splits a text into words, counts them in a hash map and ranks them. */
public class WordCount {
    private static final String[] SYLLABLES = {"ka", "lo", "mi", "ren", "tu", "sha", "vi", "do", "ne", "quo", "al", "ix"};

    static final class Tokenizer {
        private final String text;
        private int position;

        Tokenizer(String text) {
            this.text = text;
        }

        String next() {
            while (position < text.length() && !Character.isLetter(text.charAt(position))) {
                position++;
            }
            int start = position;
            while (position < text.length() && Character.isLetter(text.charAt(position))) {
                position++;
            }
            return start == position ? null : text.substring(start, position);
        }
    }

    static String babble(int words, Random random) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words; i++) {
            for (int length = 1 + random.nextInt(4); length > 0; length--) {
                text.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
            }
            text.append(i % 9 == 8 ? ". " : " ");
        }
        return text.toString();
    }

    public static void main(String[] args) {
        Tokenizer tokenizer = new Tokenizer(babble(Integer.parseInt(args[0]), new Random(Long.parseLong(args[1]))));
        Map<String, Integer> counts = new HashMap<>();
        for (String word = tokenizer.next(); word != null; word = tokenizer.next()) {
            counts.merge(word, 1, Integer::sum);
        }
        List<Map.Entry<String, Integer>> ranking = new ArrayList<>(counts.entrySet());
        Comparator<Map.Entry<String, Integer>> byCount = Map.Entry.comparingByValue();
        ranking.sort(byCount.reversed().thenComparing(Map.Entry::getKey));
        System.out.println(ranking.size() + " words");
        for (int rank = 1; rank < ranking.size(); rank *= 4) {
            System.out.println(rank + ": " + ranking.get(rank - 1));
        }
    }
}
