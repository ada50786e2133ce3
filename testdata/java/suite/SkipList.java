// args: 300 7
// bench-args: 36000 7
import java.util.Random;

/** A generic skip list under a mix of insertions, searches and removals. */
public class SkipList<T extends Comparable<T>> {
    private static final int MAX_LEVEL = 16;

    private static final class Node<T> {
        final T value;
        final Node<T>[] next;

        @SuppressWarnings("unchecked")
        Node(T value, int levels) {
            this.value = value;
            this.next = (Node<T>[]) new Node<?>[levels];
        }
    }

    private final Node<T> head = new Node<>(null, MAX_LEVEL);
    private final Random random;
    private int levels = 1;
    private int size;

    SkipList(Random random) {
        this.random = random;
    }

    private int randomLevels() {
        int count = 1;
        while (count < MAX_LEVEL && random.nextBoolean()) {
            count++;
        }
        return count;
    }

    /** The last node before the value, on each level. */
    @SuppressWarnings("unchecked")
    private Node<T>[] predecessors(T value) {
        Node<T>[] found = (Node<T>[]) new Node<?>[MAX_LEVEL];
        Node<T> node = head;
        for (int level = levels - 1; level >= 0; level--) {
            while (node.next[level] != null && node.next[level].value.compareTo(value) < 0) {
                node = node.next[level];
            }
            found[level] = node;
        }
        return found;
    }

    boolean contains(T value) {
        Node<T> node = head;
        for (int level = levels - 1; level >= 0; level--) {
            while (node.next[level] != null && node.next[level].value.compareTo(value) < 0) {
                node = node.next[level];
            }
        }
        node = node.next[0];
        return node != null && node.value.equals(value);
    }

    boolean add(T value) {
        Node<T>[] before = predecessors(value);
        Node<T> present = before[0].next[0];
        if (present != null && present.value.equals(value)) {
            return false;
        }
        int height = randomLevels();
        while (levels < height) {
            before[levels++] = head;
        }
        Node<T> node = new Node<>(value, height);
        for (int level = 0; level < height; level++) {
            node.next[level] = before[level].next[level];
            before[level].next[level] = node;
        }
        size++;
        return true;
    }

    boolean remove(T value) {
        Node<T>[] before = predecessors(value);
        Node<T> node = before[0].next[0];
        if (node == null || !node.value.equals(value)) {
            return false;
        }
        for (int level = 0; level < node.next.length; level++) {
            before[level].next[level] = node.next[level];
        }
        while (levels > 1 && head.next[levels - 1] == null) {
            levels--;
        }
        size--;
        return true;
    }

    int orderedHash() {
        int hash = 0;
        for (Node<T> node = head.next[0]; node != null; node = node.next[0]) {
            hash = hash * 31 + node.value.hashCode();
        }
        return hash;
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        SkipList<Integer> list = new SkipList<>(random);
        int found = 0;
        int removed = 0;
        for (int i = 0; i < count; i++) {
            list.add(random.nextInt(count * 2));
        }
        for (int i = 0; i < count; i++) {
            if (list.contains(random.nextInt(count * 2))) {
                found++;
            }
            if (list.remove(random.nextInt(count * 2))) {
                removed++;
            }
        }
        System.out.println("found " + found + ", removed " + removed + ", left " + list.size);
        System.out.println(list.orderedHash());
    }
}
