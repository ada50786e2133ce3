import java.io.Serializable;
import java.util.function.*;

/**
 * What the frontend's snapshots lift, and switches that JDK 17 cannot compile. To renew the other files here:
 * `javac -g --release 21 Samples.java && java Samples > Samples.out`.
 */
class Samples {
    static class Plain {
        int field;

        static int arithmetic(int y, int z) {
            int x = y * z;
            x -= 2;
            return x / 4 + y % z;
        }

        static void postIncrement(int[] a, int i) {
            a[i++] = i;
        }

        int conditional(boolean c, long l, double d) {
            int x = l < 3 ? 1 : field;
            int y;
            if (d >= 0.5) y = x; else y = 2;
            return Math.max(x, c ? y : 7);
        }

        static int reusedSlot(int n) {
            int sum = 0;
            for (int i = 0; i < n; i++) sum += i;
            for (int j = 0; j < n; j++) sum -= j;
            return sum;
        }

        static Object handlerSeesOldValue(Object o) {
            try {
                o = new Object();
            } catch (Error e) {
                return o;
            }
            o = new Object();
            return o;
        }

        static Object arrays(int n, Object o) {
            Object[][] grid = new Object[2][n];
            grid[0] = new String[] {(String) o, "\uD800"};
            return grid;
        }
    }

    static class Lambdas {
        interface Marker {}

        static Object references() {
            ToLongFunction<String> length = String::length;
            Function<Character, StringBuilder> make = StringBuilder::new;
            return length;
        }

        static Object serializable(long captured) {
            return (LongSupplier & Serializable & Marker) () -> captured;
        }

        static String concatenation(char[] chars, byte b) {
            return "<" + b + "\u0001" + chars.length;
        }
    }

    sealed interface Shape permits Colour, Point {}

    enum Colour implements Shape { RED, GREEN }

    record Point(int x, double y, String label) implements Shape {}

    static class Switches {
        static int qualifiedConstants(Shape shape) {
            return switch (shape) {
                case Colour.RED -> 1;
                case Colour colour -> 2;
                case Point point -> 3;
            };
        }

        static int enumPatterns(Colour colour) {
            return switch (colour) {
                case GREEN -> 1;
                case Colour other -> 2;
            };
        }

        static int numbers(Integer n) {
            return switch (n) {
                case null -> 0;
                case 7 -> 1;
                default -> 2;
            };
        }
    }

    static String guarded(Object o) {
        return switch (o) {
            case null -> "null";
            case String s when s.isEmpty() -> "empty";
            case String s -> "string";
            case Point(int x, double y, String label) when x > y -> "wide " + label;
            case Shape shape -> "shape " + Switches.qualifiedConstants(shape);
            case int[] ints -> "ints";
            default -> "other";
        };
    }

    static int constants(String text, Character letter) {
        int first = switch (text) {
            case "a" -> 10;
            case String s when s.length() > 1 -> 20;
            case String s -> 30;
        };
        return first + switch (letter) {
            case 'x' -> 1;
            case Character c -> 2;
        };
    }

    public static void main(String[] args) {
        Object[] selectors = {null, "", "s", new Point(2, 1, "p"), new Point(1, 2, "q"), Colour.RED, Colour.GREEN, new int[0], 1L};
        for (Object o : selectors) System.out.println(guarded(o));
        for (Colour colour : Colour.values()) System.out.println(Switches.enumPatterns(colour));
        for (Integer n : new Integer[] {null, 7, 8}) System.out.println(Switches.numbers(n));
        System.out.println(constants("a", 'x') + " " + constants("ab", 'y') + " " + constants("b", 'x'));
    }
}
