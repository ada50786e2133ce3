/** The corners of integer and floating-point arithmetic, on values that arrive at run time. */
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 7, -7, 33, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final long[] LONGS = {0, 1, -1, 65, -9, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {
        0.0, -0.0, 1.5, -2.75, 3e9, -1e19, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY
    };

    static long hash;

    static void mix(long... values) {
        for (long value : values) {
            hash = hash * 1_000_003 + value;
        }
    }

    static void mixReals(double... values) {
        for (double value : values) {
            mix(Double.doubleToLongBits(value));
        }
    }

    static int order(boolean... answers) {
        int bits = 0;
        for (boolean answer : answers) {
            bits = bits * 2 + (answer ? 1 : 0);
        }
        return bits;
    }

    public static void main(String[] args) {
        for (int a : INTS) {
            for (int b : INTS) {
                mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, order(a < b, a >= b, a == b));
                if (b != 0) mix(a / b, a % b);
            }
            System.out.println(a + ": " + hash + " " + -a + " " + (byte) a + " " + (short) a + " " + (int) (char) a
                    + " " + a / 4 + " " + a % 4 + " " + (float) a);
        }
        for (long a : LONGS) {
            for (long b : LONGS) {
                mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, order(a <= b, a > b, a != b));
                if (b != 0) mix(a / b, a % b);
            }
            System.out.println(a + ": " + hash + " " + -a + " " + (int) a + " " + (float) a + " " + (double) a);
        }
        for (double a : DOUBLES) {
            float x = (float) a;
            for (double b : DOUBLES) {
                float y = (float) b;
                mixReals(a + b, a - b, a * b, a / b, a % b, x + y, x - y, x * y, x / y, x % y, Math.min(a, b));
                mix(order(a < b, !(a >= b), a > b, !(a <= b), a == b, a != b, x < y, !(x >= y), x > y, x == y));
            }
            System.out.println(a + ": " + hash + " " + (int) a + " " + (long) a + " " + (int) x + " " + (long) x
                    + " " + -a + " " + (a + 0.0) + " " + a * 0 + " " + (a - a) + " " + (a == a) + " " + Math.sqrt(a));
        }
    }
}
