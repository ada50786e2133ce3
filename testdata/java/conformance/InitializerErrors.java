/** A class whose initializer failed stays failed, and so do its subclasses. */
public class InitializerErrors {
    static int zero;

    static class Broken {
        static int value = 1 / zero;
    }

    static class Child extends Broken {
        static int own = 1;
    }

    static class Fatal {
        static int value;

        static {
            if (zero == 0) throw new AssertionError("errors are not wrapped");
        }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (ExceptionInInitializerError e) {
            System.out.println(e + " caused by " + e.getCause());
        } catch (Error e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            attempt(() -> Broken.value++);
            attempt(() -> Child.own++);
            attempt(() -> Fatal.value++);
        }
    }
}
