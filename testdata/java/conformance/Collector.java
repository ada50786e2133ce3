// max-heap: 32m
import java.util.IdentityHashMap;
import java.util.Map;

/** Whatever is reachable survives many collections, with its identity hash and its lock. */
public class Collector {
    record Tree(Tree left, Tree right, long[] data) {
        static Tree grow(int depth) {
            long[] data = new long[400];
            data[399] = depth;
            return depth == 0 ? new Tree(null, null, data) : new Tree(grow(depth - 1), grow(depth - 1), data);
        }

        long sum() {
            return data[399] + (left == null ? 0 : left.sum() + right.sum());
        }
    }

    static Tree inStatic = Tree.grow(5);

    public static void main(String[] args) {
        Tree inLocal = Tree.grow(6);
        Object[] chain = null;
        for (int i = 0; i < 100_000; i++) {
            chain = new Object[] {chain};
        }
        Map<Tree, String> identities = new IdentityHashMap<>(Map.of(inLocal, "found"));
        Tree[] old = new Tree[4];
        long sum = 0;
        synchronized (inLocal) {
            for (int i = 0; i < 300; i++) {
                old[i % 4] = Tree.grow(6);
                sum += old[i / 2 % 2].sum();
            }
            System.gc();
            System.out.println(Thread.holdsLock(inLocal) + " " + identities.get(inLocal));
        }
        int length = 0;
        for (; chain != null; chain = (Object[]) chain[0]) {
            length++;
        }
        System.out.println(sum + " " + inStatic.sum() + " " + inLocal.sum() + " " + length);
    }
}
