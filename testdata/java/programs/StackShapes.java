import java.util.Arrays;

/** Expressions whose operands stay on the stack while the variables behind them change. */
public class StackShapes {
    static long total;
    int count;
    long wide;

    public static void main(String[] args) {
        int i = args.length + 1;
        i = i++ + ++i * i--;
        int j = i + (i = 5) + i;
        System.out.println(i + " " + j);

        int[] ints = {0, 1, 2, 3, 4, 5, 6};
        ints[i] = i = 2;
        ints[i++] = ints[i++] + ints[i]--;
        ints[0] ^= ints[1] ^= ints[0] ^= ints[1];
        System.out.println(Arrays.toString(ints) + " " + i);

        long[] longs = {10, 20};
        StackShapes object = new StackShapes();
        long a = longs[0]++ + (longs[1] += 5) + object.wide++ + (object.wide = total = 7) + object.count--;
        System.out.println(a + " " + longs[0] + " " + longs[1] + " " + object.wide + " " + object.count + " " + total--);

        StackShapes first = object;
        object.count = (object = new StackShapes()).count + 40;
        System.out.println(first.count + " " + object.count);

        System.out.println(i + (i > 2 ? i++ : i--) + (j < 0 || i++ > 0 && j-- > 0 ? i : j) + i);
        System.out.println(new StringBuilder(i > j ? "greater" : new String(j > 0 ? "positive" : "negative")));
        System.out.println(i + switch (j) {
            case 0 -> 0;
            default -> {
                try {
                    yield ints[j + 100];
                } catch (ArrayIndexOutOfBoundsException e) {
                    yield ++i;
                }
            }
        });

        byte small = 127;
        char letter = 'y';
        small += 2;
        small >>>= 1;
        letter *= 1.01;
        i += 70_000;
        boolean[][][] cube = new boolean[2][3][];
        System.out.println(small + " " + letter + " " + i + " " + cube[1].length + " " + (cube[1][2] == null));
    }
}
