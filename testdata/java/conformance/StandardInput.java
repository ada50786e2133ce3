// args: first second
// stdin: 3 4.5
// stdin: the rest
// stdin: of the input
// property: greeting=good day
import java.util.Locale;
import java.util.Scanner;

/** Arguments, system properties and standard input. */
public class StandardInput {
    public static void main(String[] args) {
        System.out.println(String.join("+", args) + " " + System.getProperty("greeting") + " " + System.getProperty("absent"));
        Scanner scanner = new Scanner(System.in).useLocale(Locale.ROOT);
        System.out.println(scanner.nextInt() * scanner.nextDouble());
        while (scanner.hasNextLine()) {
            System.out.println("[" + scanner.nextLine() + "]");
        }
    }
}
