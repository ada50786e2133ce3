import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;

/** The class library's own collections. */
public class Containers {
    public static void main(String[] args) {
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            numbers.add(i * i % 37);
        }
        Collections.shuffle(numbers, new Random(3));
        System.out.println(numbers.subList(0, 10));

        Map<String, Integer> counts = new HashMap<>();
        for (int number : numbers) {
            counts.merge("k" + number % 13, 1, Integer::sum);
        }
        System.out.println(counts);
        System.out.println(new TreeMap<>(counts).headMap("k4", true).descendingMap());

        PriorityQueue<Integer> heap = new PriorityQueue<>(numbers);
        ArrayDeque<Integer> deque = new ArrayDeque<>();
        BitSet seen = new BitSet();
        while (heap.size() > 25) {
            seen.set(heap.peek());
            deque.addFirst(heap.poll());
        }
        System.out.println(new LinkedList<>(deque) + " " + seen);

        Integer[] sorted = numbers.toArray(new Integer[0]);
        Arrays.sort(sorted);
        System.arraycopy(sorted, 30, sorted, 31, 9);
        System.out.println(Arrays.toString(Arrays.copyOfRange(sorted.clone(), 28, 42)));

        try {
            for (Integer number : numbers) {
                numbers.remove(number);
            }
        } catch (ConcurrentModificationException e) {
            System.out.println("modified, " + numbers.size() + " left");
        }
    }
}
