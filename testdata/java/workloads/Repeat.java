// args: 2 Repeat$Echo again
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs another class's main method many times, as a process that lives long would. */
public class Repeat {
    public static class Echo {
        public static void main(String[] args) {
            System.out.println(String.join(" ", args));
        }
    }

    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        for (int times = Integer.parseInt(args[0]); times > 0; times--) {
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
        }
    }
}
