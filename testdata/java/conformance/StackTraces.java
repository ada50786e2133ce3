import java.util.function.IntSupplier;

/** Frames and source lines, through small methods, constructors, initializers and lambdas. */
public class StackTraces {
    static int divide(int by) {
        return 1 / by;
    }

    static int forward(int by) {
        return divide(by) + 1;
    }

    static class Built {
        final int value;

        Built(int by) {
            IntSupplier supplier = () -> forward(by);
            value = supplier.getAsInt();
        }
    }

    static class Holder {
        static final Throwable ORIGIN = new Throwable("in an initializer");
    }

    static String caller() {
        return StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst()).orElseThrow().toString();
    }

    public static void main(String[] args) {
        try {
            new Built(args.length);
        } catch (ArithmeticException e) {
            RuntimeException outer = new RuntimeException("outer", e);
            outer.addSuppressed(Holder.ORIGIN);
            outer.printStackTrace(System.out);
        }
        System.out.println(Thread.currentThread().getStackTrace()[1]);
        System.out.println(caller());
    }
}
