import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Files through java.nio.file and channels. */
public class NioFiles {
    static void refused(Callable<?> action) throws Exception {
        try {
            System.out.println(action.call());
        } catch (FileSystemException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory("files");
        Path file = Files.createDirectories(root.resolve("a/b")).resolve("text");
        Files.writeString(file, "one\n");
        Files.writeString(file, "two\n", StandardOpenOption.APPEND);
        Path copy = Files.move(Files.copy(file, root.resolve("copy")), root.resolve("moved"));
        Files.setLastModifiedTime(copy, FileTime.fromMillis(86_400_000));
        System.out.println(Files.readAllLines(copy) + " " + Files.size(copy) + " " + Files.getLastModifiedTime(copy));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.allocateDirect(8).putLong(1234567890123L).flip(), 4);
            ByteBuffer buffer = ByteBuffer.allocate(20);
            System.out.println(channel.read(buffer) + " " + buffer.getLong(4) + " " + channel.truncate(2).position());
        }
        refused(() -> Files.readString(root.resolve("absent")));
        refused(() -> Files.createFile(file));
        refused(() -> Files.deleteIfExists(root));
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                System.out.println("/" + root.relativize(path) + " " + Files.isDirectory(path));
                Files.delete(path);
            }
        }
    }
}
