// max-heap: 32m
import java.util.ArrayList;
import java.util.List;

/** Running out of stack or heap can be caught, and the program goes on. */
public class Exhaustion {
    static int entered;
    static int left;

    static void descend() {
        entered++;
        try {
            descend();
        } finally {
            left++;
        }
    }

    static int fill() {
        List<long[]> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new long[100_000]);
            }
        } catch (OutOfMemoryError e) {
            return hoard.size();
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            try {
                descend();
            } catch (StackOverflowError e) {
                System.out.println(e + " " + (entered > 2000) + " " + (entered == left));
            }
            int arrays = fill();
            System.out.println("heap full: " + (arrays > 5 && arrays < 43));
        }
        try {
            System.out.println(new long[1 << 28].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
