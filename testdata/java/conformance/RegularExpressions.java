import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Groups, look-around, back references and replacement. */
public class RegularExpressions {
    public static void main(String[] args) {
        Matcher matcher = Pattern.compile("(?<key>\\p{L}+)=(\\d+(?:\\.\\d+)?)").matcher("width=80, ratio=1.5, name=x");
        while (matcher.find()) {
            System.out.println(matcher.group("key") + " " + matcher.group(2) + " at " + matcher.start());
        }
        System.out.println("The the cat sat sat".replaceAll("(?i)\\b(\\w+) \\1\\b", "<$1>"));
        System.out.println(Arrays.toString("camelCaseName".split("(?<=[a-z])(?=[A-Z])")) + " " + "aaab".matches("a*+ab"));
        try {
            Pattern.compile("(open");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getDescription());
        }
    }
}
