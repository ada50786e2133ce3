import java.io.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.zip.*;

public class FileCorners {
    public static void main(String[] args) throws IOException {
        Path path = Files.createTempFile("corners", null);
        try {
            lockTwoRegions(path);
            writeNothingAfterClosing(path);
        } finally {
            Files.delete(path);
        }
        checksumWhileDeflating(false);
        checksumWhileDeflating(true);
    }

    static void lockTwoRegions(Path path) throws IOException {
        try (FileChannel first = FileChannel.open(path, StandardOpenOption.WRITE);
                FileChannel second = FileChannel.open(path, StandardOpenOption.WRITE)) {
            System.out.println(first.lock(0, 10, false).isValid());
            System.out.println(second.tryLock(10, 10, false) != null);
        }
    }

    static void writeNothingAfterClosing(Path path) throws IOException {
        OutputStream out = new FileOutputStream(path.toFile());
        out.close();
        for (int length = 0; length < 2; length++) {
            try {
                out.write(new byte[length]);
                System.out.println("wrote " + length);
            } catch (IOException e) {
                System.out.println(e);
            }
        }
    }

    static void checksumWhileDeflating(boolean raw) {
        Deflater deflater = new Deflater(6, raw);
        deflater.setDictionary("dictionary".getBytes());
        System.out.println(deflater.getAdler());
        deflater.setInput("some text".getBytes());
        deflater.finish();
        deflater.deflate(new byte[100]);
        System.out.println(deflater.getAdler());
        deflater.reset();
        System.out.println(deflater.getAdler());
    }
}
