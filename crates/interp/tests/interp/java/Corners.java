import static java.lang.invoke.MethodType.methodType;

import java.io.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;
import java.util.stream.*;
import java.util.zip.*;

/** The less travelled roads between the library and the virtual machine. */
public class Corners {
    interface Trial {
        Object run() throws Throwable;
    }

    interface Saved extends Supplier<String>, Serializable {}

    static volatile boolean finalized;

    static class Finalized {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalized = true;
        }
    }

    static void show(String name, Trial trial) {
        try {
            System.out.println(name + ": " + trial.run());
        } catch (Throwable thrown) {
            System.out.println(name + " threw " + thrown.toString().replaceAll("@\\w+", ""));
        }
    }

    static String five() {
        return "five";
    }

    static long depth(int more) {
        return more == 0 ? StackWalker.getInstance().walk(Stream::count) : depth(more - 1);
    }

    static void stacks() {
        show("walk", () -> StackWalker.getInstance().walk(
                frames -> frames.map(it -> it.getMethodName() + it.getLineNumber()).toList()));
        show("caller", () -> StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
        show("long walk", () -> depth(100));
        show("all threads", () -> Thread.getAllStackTraces().containsKey(Thread.currentThread()));
    }

    static void collector() {
        show("finalizer", () -> {
            new Finalized();
            for (int i = 0; i < 100 && !finalized; i++) {
                System.gc();
                Thread.sleep(5);
            }
            return finalized;
        });
        show("cleaner", () -> {
            CountDownLatch cleaned = new CountDownLatch(1);
            Cleaner.create().register(new Object(), () -> {
                try {
                    Thread.sleep(5);
                } catch (InterruptedException e) {
                    return;
                }
                cleaned.countDown();
            });
            System.gc();
            cleaned.await();
            return true;
        });
    }

    static void classes() {
        show("source", () -> Corners.class.getProtectionDomain().getCodeSource().getLocation());
        show("platform", () -> java.sql.Date.class.getModule() + java.sql.Date.class.getClassLoader().getName());
        show("image", () -> String.class.getPackage() + " " + Object.class.getResourceAsStream("Object.class").read());
        show("arrays", () -> Class.forName("[[LCorners;") + " " + Class.forName("[I"));
        show("missing element", () -> Class.forName("[Lno.Such;"));
        show("missing from boot", () -> Class.forName("no.Such", false, null));
        show("missing from platform", () -> Class.forName("Corners", false, ClassLoader.getPlatformClassLoader()));
        show("encapsulated", () -> String.class.getDeclaredField("value").trySetAccessible());
        show("lambda", () -> {
            Runnable lambda = () -> {};
            return lambda.getClass().isHidden() + " " + lambda.getClass().getNestHost();
        });
        show("saved lambda", () -> {
            String captured = five();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject((Saved) () -> captured);
            return ((Saved) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).get();
        });
    }

    static void handles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        show("metafactory", () -> ((Supplier<?>) LambdaMetafactory.metafactory(
                        lookup, "get", methodType(Supplier.class), methodType(Object.class),
                        lookup.findStatic(Corners.class, "five", text), text)
                .getTarget().invokeExact()).get());
        show("call site", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
            int before = (int) site.dynamicInvoker().invokeExact();
            site.setTarget(MethodHandles.constant(int.class, 2));
            return before + (int) site.dynamicInvoker().invokeExact();
        });
        for (Class<?> owner : List.of(String.class, List.class)) {
            show("null receiver", () -> lookup.findVirtual(owner, "isEmpty", methodType(boolean.class)).invoke(null));
        }
        show("missing", () -> lookup.findVirtual(String.class, "none", text));
        show("private", () -> lookup.findGetter(String.class, "value", byte[].class));
    }

    static void files() throws IOException {
        Path file = Files.createTempFile("corners", null);
        show("mapped", () -> {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                ((java.nio.MappedByteBuffer) channel.map(FileChannel.MapMode.READ_WRITE, 0, 8).putLong(77)).force();
                return Arrays.toString(Files.readAllBytes(file)) + channel.tryLock().isValid();
            }
        });
        show("store", () -> Files.getFileStore(file).getTotalSpace() > 0);
        show("owner", () -> Files.getOwner(file).getName().equals(System.getProperty("user.name")));
        show("copied", () -> {
            Path copy = Files.copy(file, Path.of(file + "2"), StandardCopyOption.COPY_ATTRIBUTES);
            Files.setAttribute(copy, "dos:hidden", true);
            return Files.getAttribute(copy, "dos:hidden") + " " + Files.deleteIfExists(copy);
        });
        Files.delete(file);
        show("levels", () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
                zip.putNextEntry(new ZipEntry("a"));
                for (int level : new int[] {1, 9, 0}) {
                    zip.setLevel(level);
                    zip.write(new byte[9000]);
                }
            }
            ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            return zip.getNextEntry() + " " + zip.readAllBytes().length;
        });
    }

    /** What frameworks ask as they start. */
    @SuppressWarnings("removal")
    static void surroundings() {
        show("address", () -> java.net.InetAddress.getByName("127.0.0.1").isLoopbackAddress());
        show("generator", () -> java.security.SecureRandom.getInstance("DRBG").nextInt(1));
        show("server", () -> ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new javax.management.ObjectName("java.lang:type=Memory"), "Verbose"));
        show("cpu time", () -> {
            long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            Thread.sleep(200);
            return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 100_000_000;
        });
        for (String right : List.of("exitVM.0", "getClassLoader")) {
            show(right, () -> java.security.AccessController.doPrivileged((java.security.PrivilegedAction<?>) () -> {
                java.security.AccessController.checkPermission(new RuntimePermission(right));
                return "granted";
            }));
        }
    }

    public static void main(String[] args) throws IOException {
        stacks();
        collector();
        classes();
        handles();
        files();
        surroundings();
        show("digest", () -> HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(new byte[3])));
        show("parallel", () -> IntStream.range(0, 10_000).parallel().asLongStream().sum());
        show("environment", () -> System.getenv("PATH"));
        show("process", () -> ManagementFactory.getRuntimeMXBean().getPid() == ProcessHandle.current().pid());
    }
}
