// args: 500 12
// bench-args: 350000 12
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** Compresses skewed random bytes with a Huffman code, and expands them again. */
public class Huffman {
    abstract static class Tree {
        final long weight;

        Tree(long weight) {
            this.weight = weight;
        }

        abstract void assign(Code prefix, Code[] codes);

        abstract byte decode(Bits bits);
    }

    static final class Leaf extends Tree {
        private final byte symbol;

        Leaf(byte symbol, long weight) {
            super(weight);
            this.symbol = symbol;
        }

        void assign(Code prefix, Code[] codes) {
            codes[symbol & 0xff] = prefix;
        }

        byte decode(Bits bits) {
            return symbol;
        }
    }

    static final class Fork extends Tree {
        private final Tree zero;
        private final Tree one;

        Fork(Tree zero, Tree one) {
            super(zero.weight + one.weight);
            this.zero = zero;
            this.one = one;
        }

        void assign(Code prefix, Code[] codes) {
            zero.assign(prefix.extend(0), codes);
            one.assign(prefix.extend(1), codes);
        }

        byte decode(Bits bits) {
            return (bits.read() ? one : zero).decode(bits);
        }
    }

    record Code(long pattern, int length) {
        Code extend(long bit) {
            return new Code(pattern | bit << length, length + 1);
        }
    }

    static final class Bits {
        private byte[] bytes = new byte[16];
        private int written;
        private int read;

        void write(boolean bit) {
            if (written == bytes.length * 8) {
                bytes = Arrays.copyOf(bytes, bytes.length * 2);
            }
            if (bit) {
                bytes[written >> 3] |= 1 << (written & 7);
            }
            written++;
        }

        void write(Code code) {
            for (int i = 0; i < code.length(); i++) {
                write((code.pattern() >> i & 1) != 0);
            }
        }

        boolean read() {
            boolean bit = (bytes[read >> 3] >> (read & 7) & 1) != 0;
            read++;
            return bit;
        }
    }

    static Tree build(byte[] data) {
        int[] counts = new int[256];
        for (byte symbol : data) {
            counts[symbol & 0xff]++;
        }
        PriorityQueue<Tree> forest = new PriorityQueue<>(Comparator.comparingLong(tree -> tree.weight));
        for (int symbol = 0; symbol < counts.length; symbol++) {
            if (counts[symbol] > 0) {
                forest.add(new Leaf((byte) symbol, counts[symbol]));
            }
        }
        while (forest.size() > 1) {
            forest.add(new Fork(forest.poll(), forest.poll()));
        }
        return forest.poll();
    }

    public static void main(String[] args) {
        byte[] data = new byte[Integer.parseInt(args[0])];
        new Random(Long.parseLong(args[1])).nextBytes(data);
        for (int i = 1; i < data.length; i++) {
            data[i - 1] &= data[i] >> 1 & 0x7f;
        }
        Tree tree = build(data);
        Code[] codes = new Code[256];
        tree.assign(new Code(0, 0), codes);
        Bits bits = new Bits();
        for (byte symbol : data) {
            bits.write(codes[symbol & 0xff]);
        }
        int matches = 0;
        for (byte symbol : data) {
            if (tree.decode(bits) == symbol) {
                matches++;
            }
        }
        System.out.println(bits.written + " bits, " + matches + " symbols restored");
    }
}
