/** HotSpot's wording for each failed check. */
public class CheckMessages {
    static class Node {
        Node next;
        int[][] grid = new int[1][];

        Node follow(int steps, String why) {
            return next;
        }
    }

    static Node root;

    static void fail(int which, Node node, Object text, int zero) throws Exception {
        Node none = null;
        long[] noArray = null;
        Object[] numbers = new Integer[2];
        switch (which) {
            case 0 -> zero = 1 / zero;
            case 1 -> zero = (int) (1L % zero);
            case 2 -> text = numbers[2];
            case 3 -> numbers[-1] = null;
            case 4 -> numbers[0] = text;
            case 5 -> text = new int[zero - 3];
            case 6 -> text = (Integer) text;
            case 7 -> text = (Node) text;
            case 8 -> text = (String[]) numbers;
            case 9 -> none = none.next;
            case 10 -> node.next.next = node;
            case 11 -> root.follow(1, "");
            case 12 -> node.follow(1, "").toString();
            case 13 -> node.grid[zero][0] = 1;
            case 14 -> zero = noArray.length;
            case 15 -> noArray[0]++;
            case 16 -> zero = (Integer) numbers[1];
            case 17 -> throw (Exception) numbers[0];
            case 18 -> {
                synchronized (none) {}
            }
            case 19 -> throw new NullPointerException();
            case 20 -> System.arraycopy(numbers, 1, numbers, 0, 2);
            case 21 -> System.arraycopy(new int[1], 0, new long[1], 0, 1);
            default -> text.notify();
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which <= 22; which++) {
            try {
                fail(which, new Node(), "text", 0);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }
}
