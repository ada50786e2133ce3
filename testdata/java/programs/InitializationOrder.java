/** What initializes a class, what does not, and in which order. */
public class InitializationOrder {
    static int log(String event) {
        System.out.println(event);
        return 1;
    }

    interface Plain {
        int MARK = log("Plain");
    }

    interface WithDefault {
        int MARK = log("WithDefault");

        default void greet() {}
    }

    static class Base {
        static int inherited = log("Base");
        int field = log("Base field");

        Base() {
            describe();
        }

        void describe() {}
    }

    static class Derived extends Base implements Plain, WithDefault {
        static final int CONSTANT = 5;
        static int own = log("Derived");
        int late = log("Derived field");

        Derived(int argument) {}

        @Override
        void describe() {
            log("late is " + late);
        }
    }

    static class First {
        static int value = Second.value + 1;
    }

    static class Second {
        static int value = First.value + 10;
    }

    static class UnusedRead {
        static int value = log("UnusedRead");
    }

    static class EmptyCall {
        static int value = log("EmptyCall");

        static void nothing() {}
    }

    static class UnusedObject {
        static int value = log("UnusedObject");
    }

    static class NeverReached {
        static int value = log("NeverReached");
    }

    static int counter;

    static class Meddler {
        static int value = counter += 100;
    }

    public static void main(String[] args) {
        Object array = new Derived[Derived.CONSTANT];
        log(Derived.class.getName() + " " + (array instanceof Base));
        log("inherited " + Derived.inherited);
        new Derived(log("argument"));
        log("plain " + Plain.MARK);
        log("cycle " + First.value + " " + Second.value);
        int unused = UnusedRead.value;
        EmptyCall.nothing();
        new UnusedObject();
        for (int i = 0; i < args.length; i++) {
            unused += NeverReached.value;
        }
        counter = 1;
        int before = counter;
        unused = Meddler.value;
        log("counter " + before + " " + counter);
    }
}
