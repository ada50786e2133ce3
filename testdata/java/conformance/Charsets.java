import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Encodings and Unicode data. */
public class Charsets {
    public static void main(String[] args) {
        String text = "a\u00df\u00e9\u20ac\u4e16\ud83d\ude00";
        for (String name : new String[] {"UTF-8", "UTF-16", "UTF-32LE", "US-ASCII", "latin1", "windows-1252", "Shift_JIS"}) {
            Charset charset = Charset.forName(name);
            byte[] bytes = text.getBytes(charset);
            System.out.println(charset + " " + HexFormat.of().formatHex(bytes) + " " + new String(bytes, charset).equals(text));
        }
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(new byte[] {'a', (byte) 0xc3, 'b'}));
        } catch (CharacterCodingException e) {
            System.out.println(e);
        }
        System.out.println(Base64.getEncoder().encodeToString(text.toUpperCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8)));
        System.out.println(Normalizer.normalize(text, Normalizer.Form.NFD).length() + " " + Character.getName(0x20ac));
    }
}
