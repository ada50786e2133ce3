/** Exits from inside a call, past a finally block that must not run. */
public class ExitCode {
    static void leave(int code) {
        try {
            System.out.println("leaving");
            System.exit(code);
        } finally {
            System.out.println("not reached");
        }
    }

    public static void main(String[] args) {
        leave(args.length + 3);
    }
}
