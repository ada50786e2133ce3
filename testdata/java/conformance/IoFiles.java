import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.util.Arrays;

/** Files through java.io. */
public class IoFiles {
    public static void main(String[] args) throws IOException {
        File folder = File.createTempFile("files", "");
        System.out.println(folder.delete() + " " + folder.mkdir() + " " + folder.isDirectory());
        File file = new File(folder, "a b.txt");
        for (String line : new String[] {"one\n", "two\n"}) {
            try (Writer out = new FileWriter(file, true)) {
                out.write(line);
            }
        }
        try (RandomAccessFile access = new RandomAccessFile(file, "rw")) {
            access.seek(4);
            access.writeBytes("three");
            access.setLength(8);
            System.out.println(access.getFilePointer() + " " + access.read() + " " + file.length());
        }
        File renamed = new File(folder, "../" + folder.getName() + "/c.txt").getCanonicalFile();
        System.out.println(file.renameTo(renamed) + " " + file.exists() + " " + Arrays.toString(folder.list()));
        try (BufferedReader in = new BufferedReader(new FileReader(renamed))) {
            System.out.println(in.readLine() + " " + in.readLine() + " " + in.readLine());
        }
        try {
            new FileInputStream(file).close();
        } catch (FileNotFoundException e) {
            System.out.println(e.getMessage().replace(folder.getPath(), ""));
        }
        System.out.println(folder.delete() + " " + renamed.delete() + " " + folder.delete());
    }
}
