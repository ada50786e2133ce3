// args: 20 1
// bench-args: 10240 10

/** Allocates a total of megabytes, in arrays and small objects, while only some stay live. */
public class Allocate {
    /** With its payload, a record takes about one kilobyte. */
    record Chunk(long serial, int[] payload) {}

    public static void main(String[] args) {
        long total = Long.parseLong(args[0]) * 1024;
        Chunk[] live = new Chunk[Integer.parseInt(args[1]) * 1024];
        long checksum = 0;
        for (long serial = 0; serial < total; serial++) {
            int slot = (int) (serial * 7919 % live.length);
            Chunk old = live[slot];
            if (old != null) {
                checksum += old.serial() ^ old.payload()[17];
            }
            int[] payload = new int[246];
            payload[17] = slot;
            live[slot] = new Chunk(serial, payload);
        }
        System.out.println(checksum);
    }
}
