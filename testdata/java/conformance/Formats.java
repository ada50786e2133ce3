import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.util.Locale;

/** Formatting, with locales and big numbers. */
public class Formats {
    public static void main(String[] args) {
        Locale.setDefault(Locale.US);
        System.out.printf("%5d|%-5s|%05x|%c|%b|%,d|%+.3f|%e|%10.2S|%%%n", 42, "ab", 255, 'z', null, 1L << 40, Math.PI, 1e-7, "text");
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234567.891));
        System.out.println(NumberFormat.getPercentInstance().format(0.256) + " " + NumberFormat.getCurrencyInstance().format(-5.5));
        System.out.println(MessageFormat.format("{0} has {1,choice,0#none|1<{1,number,integer}}", "list", 12345));
        System.out.println(BigInteger.TWO.pow(200).mod(BigInteger.TEN.pow(30)) + " " + new BigDecimal(2).sqrt(new MathContext(30)));
        System.out.printf("%.12f %.12f %.12f %.12f%n", Math.sin(1), Math.pow(2.5, 1.5), Math.log(10), Math.atan2(1, 2));
    }
}
