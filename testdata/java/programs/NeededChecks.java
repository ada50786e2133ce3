/** Bounds, zero, size, cast and store checks that look redundant and are not. */
public class NeededChecks {
    static int[] shared;

    static void shrink() {
        shared = new int[1];
    }

    static long run(int which, int[] four, int zero, Object text) {
        int sum = 0;
        switch (which) {
            case 0 -> {
                for (int i = 0; i <= four.length; i++) sum += four[i];
            }
            case 1 -> {
                for (int i = four.length - 1; i >= -1; i--) sum += four[i];
            }
            case 2 -> { // The counter wraps around.
                for (int i = 1; i < four.length; i += Integer.MAX_VALUE) sum += four[i];
            }
            case 3 -> { // The guard wraps around.
                int i = Integer.MAX_VALUE + zero;
                if (i >= 0 && i + 1 < four.length) sum = four[i];
            }
            case 4 -> sum = four[(zero - 5) % four.length];
            case 5 -> sum = four[Math.abs(Integer.MIN_VALUE + zero) % 3];
            case 6 -> {
                shared = four;
                for (int i = 0; i < 4 && i < four.length; i++) {
                    sum += shared[i];
                    shrink();
                }
            }
            case 7 -> {
                for (int i = 0; i < four.length; i++) {
                    i += 2;
                    sum += four[i];
                }
            }
            case 8 -> sum = four[(byte) (200 + zero) & 7 | 4];
            case 9 -> {
                int unused = 1 / zero;
            }
            case 10 -> {
                return 5L % ((long) zero << 32);
            }
            case 11 -> sum = 1 / (int) ((1L << 32) + zero);
            case 12 -> {
                int[] unused = new int[zero - 1];
            }
            case 13 -> {
                int[][] unused = new int[zero][zero - 1];
            }
            case 14 -> {
                Integer unused = (Integer) text;
            }
            case 15 -> {
                Object[] objects = new Integer[1];
                objects[0] = text;
            }
            case 16 -> {
                Object[] from = {text};
                Object[] to = zero == 0 ? new Number[1] : from;
                to[0] = from[0];
            }
            case 17 -> {
                int[][] ragged = {four, {1}};
                for (int[] row : ragged) {
                    for (int i = 0; i < ragged[0].length; i++) sum += row[i];
                }
            }
            default -> sum = Integer.MIN_VALUE / (zero - 1);
        }
        return sum;
    }

    public static void main(String[] args) {
        for (int which = 0; which <= 18; which++) {
            try {
                System.out.println(which + ": " + run(which, new int[] {1, 2, 3, 4}, args.length, "text"));
            } catch (RuntimeException e) {
                System.out.println(which + ": " + e.getClass().getName());
            }
        }
    }
}
