/** Exceptions that leave straight-line code part of the way through. */
public class MidBlockExceptions {
    static int progress;
    static final int[] CELLS = new int[3];

    /** Has no handler, so its body is one block. */
    static int straight(int[] array, int index, int divisor, Object value) {
        progress = 1;
        int a = array.length;
        progress = 2;
        int b = array[index];
        progress = 3;
        int c = (a + b) / divisor;
        progress = 4;
        int d = ((String) value).length();
        progress = 5;
        return c + d;
    }

    /** The handler sees each variable as it was before the failing operation. */
    static String partial(int index, int divisor) {
        int x = 1;
        long y = 2;
        try {
            x = 10;
            x = CELLS[index] + 20;
            y = x++;
            y = 100 / divisor;
            x = 30;
        } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
            return "failed with " + x + " " + y;
        }
        return "passed with " + x + " " + y;
    }

    static int note(int value) {
        progress = progress * 10 + value;
        return value;
    }

    static int deep(int depth) {
        progress++;
        int result = depth == 0 ? CELLS[5] : deep(depth - 1);
        progress += 1000;
        return result;
    }

    static void attempt(int[] array, int index, int divisor, Object value) {
        try {
            System.out.println(straight(array, index, divisor, value));
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName() + " at step " + progress);
        }
    }

    public static void main(String[] args) {
        attempt(null, 0, 1, "a");
        attempt(CELLS, 3, 1, "a");
        attempt(CELLS, 0, 0, "a");
        attempt(CELLS, 0, 1, 5);
        attempt(CELLS, 0, 1, null);
        attempt(CELLS, 0, 1, "abc");
        System.out.println(partial(9, 1));
        System.out.println(partial(0, 0));
        System.out.println(partial(0, 5));

        int[] none = null;
        progress = 0;
        try {
            none[note(1)] = note(2);
        } catch (NullPointerException e) {
            System.out.println("operands first: " + progress);
        }
        progress = 0;
        try {
            CELLS[note(7)] += note(2);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println("element first: " + progress);
        }
        progress = 0;
        try {
            deep(20);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println("unwound " + progress);
        }
    }
}
