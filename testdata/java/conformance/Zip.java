import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Compression, archives and checksums. Compressed sizes vary with the zlib, so none is printed. */
public class Zip {
    public static void main(String[] args) throws IOException {
        byte[] data = "round and round the ragged rock ".repeat(900).getBytes();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(data);
        }
        byte[] unpacked = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
        Adler32 adler = new Adler32();
        adler.update(unpacked);
        System.out.println(Arrays.equals(data, unpacked) + " " + (packed.size() < 1000) + " " + adler.getValue());

        File file = File.createTempFile("archive", ".zip");
        file.deleteOnExit();
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
            for (int i = 0; i < 3; i++) {
                out.putNextEntry(new ZipEntry("folder/entry" + i));
                out.write(data, 0, i * 5000);
            }
        }
        try (ZipFile zip = new ZipFile(file)) {
            for (ZipEntry entry : zip.stream().toList()) {
                System.out.println(entry + " " + entry.getCrc() + " " + zip.getInputStream(entry).readAllBytes().length);
            }
        }
        try {
            new InflaterInputStream(new ByteArrayInputStream(data)).read();
        } catch (ZipException e) {
            System.out.println("not deflated");
        }
    }
}
