import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** A round trip of cycles, callbacks, records, collections and a lambda. */
public class Serialization {
    static class Plain {
        String origin = "constructed";
    }

    static class Node extends Plain implements Serializable {
        final double[] weights = {1.5, -2};
        Node next = this;
        transient int cache = 5;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeInt(cache * 2);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            cache += in.readInt();
        }
    }

    static class Replaced implements Serializable {
        private Object readResolve() {
            return "resolved";
        }
    }

    record Pair(long number, Thread.State state, Object other) implements Serializable {}

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        System.out.print(bytes.size() + " bytes: ");
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node original = new Node();
        original.origin = "changed";
        Node node = copy(original);
        System.out.println((node.next == node) + " " + node.weights[1] + " " + node.cache + " " + node.origin);
        TreeMap<String, Object> map = new TreeMap<>();
        map.put("key", List.of(1, 'c', new Replaced()));
        System.out.println(copy(new Pair(7, Thread.State.NEW, map)));
        int captured = args.length + 41;
        System.out.println(copy((IntSupplier & Serializable) () -> captured + 1).getAsInt());
        System.out.println(ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
    }
}
