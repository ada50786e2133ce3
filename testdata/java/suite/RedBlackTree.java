// args: 300 11
// bench-args: 60000 11
import java.util.Random;

/** A left-leaning red-black map from cells to counts, with rank queries. */
public class RedBlackTree<K extends Comparable<K>, V> {
    private static final class Node<K, V> {
        final K key;
        V value;
        Node<K, V> left;
        Node<K, V> right;
        boolean red = true;
        int size = 1;

        Node(K key, V value) {
            this.key = key;
            this.value = value;
        }
    }

    record Cell(int row, int column) implements Comparable<Cell> {
        @Override
        public int compareTo(Cell other) {
            int byRow = Integer.compare(row, other.row);
            return byRow != 0 ? byRow : Integer.compare(column, other.column);
        }
    }

    private Node<K, V> root;

    private static boolean isRed(Node<?, ?> node) {
        return node != null && node.red;
    }

    private static int size(Node<?, ?> node) {
        return node == null ? 0 : node.size;
    }

    V get(K key) {
        Node<K, V> node = root;
        while (node != null) {
            int order = key.compareTo(node.key);
            if (order == 0) {
                return node.value;
            }
            node = order < 0 ? node.left : node.right;
        }
        return null;
    }

    void put(K key, V value) {
        root = put(root, key, value);
        root.red = false;
    }

    private Node<K, V> put(Node<K, V> node, K key, V value) {
        if (node == null) {
            return new Node<>(key, value);
        }
        int order = key.compareTo(node.key);
        if (order < 0) {
            node.left = put(node.left, key, value);
        } else if (order > 0) {
            node.right = put(node.right, key, value);
        } else {
            node.value = value;
        }
        if (isRed(node.right) && !isRed(node.left)) {
            Node<K, V> child = node.right;
            node.right = child.left;
            child.left = node;
            node = promote(child, node);
        }
        if (isRed(node.left) && isRed(node.left.left)) {
            Node<K, V> child = node.left;
            node.left = child.right;
            child.right = node;
            node = promote(child, node);
        }
        if (isRed(node.left) && isRed(node.right)) {
            node.red = true;
            node.left.red = false;
            node.right.red = false;
        }
        resize(node);
        return node;
    }

    private Node<K, V> promote(Node<K, V> child, Node<K, V> parent) {
        child.red = parent.red;
        parent.red = true;
        resize(parent);
        return child;
    }

    private void resize(Node<K, V> node) {
        node.size = size(node.left) + size(node.right) + 1;
    }

    K select(int rank) {
        Node<K, V> node = root;
        while (rank != size(node.left)) {
            if (rank < size(node.left)) {
                node = node.left;
            } else {
                rank -= size(node.left) + 1;
                node = node.right;
            }
        }
        return node.key;
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        RedBlackTree<Cell, Integer> visits = new RedBlackTree<>();
        for (int i = 0; i < count; i++) {
            Cell cell = new Cell(random.nextInt(count / 50 + 1), random.nextInt(50));
            Integer before = visits.get(cell);
            visits.put(cell, before == null ? 1 : before + 1);
        }
        long checksum = 0;
        for (int rank = 0; rank < size(visits.root); rank += 3) {
            Cell cell = visits.select(rank);
            checksum = checksum * 31 + cell.column() * visits.get(cell);
        }
        System.out.println(size(visits.root) + " cells, checksum " + checksum);
    }
}
