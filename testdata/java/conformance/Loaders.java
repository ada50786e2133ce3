import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntSupplier;

/** One name in several loaders, and classes defined from bytes. */
public class Loaders {
    public static class Counter implements IntSupplier {
        static int count;

        public int getAsInt() {
            return ++count;
        }
    }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes, int length) {
            return defineClass(null, bytes, 0, length);
        }
    }

    static class Base {
        String name() {
            return "base";
        }
    }

    /** Named only by a computed string. */
    static class Late1 extends Base {
        @Override
        String name() {
            return "late";
        }
    }

    static void count(Class<?> type) throws ReflectiveOperationException {
        IntSupplier counter = (IntSupplier) type.getConstructor().newInstance();
        System.out.println(counter.getAsInt() + " " + (counter instanceof Counter) + " " + type.isHidden());
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Counter.class")) {
            bytes = in.readAllBytes();
        }
        Definer definer = new Definer();
        count(Counter.class);
        count(definer.define(bytes, bytes.length));
        count(Class.forName("Loaders$Counter", true, definer));
        count(MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass());
        URL home = Loaders.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {home}, null)) {
            count(loader.loadClass("Loaders$Counter"));
        }
        for (int length : new int[] {bytes.length, 40}) {
            try {
                (length == 40 ? new Definer() : definer).define(bytes, length);
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
        Object late = Class.forName("Loaders$Late" + (args.length + 1)).getDeclaredConstructor().newInstance();
        for (Base base : new Base[] {new Base(), (Base) late}) {
            System.out.println(base.name());
        }
        System.out.println(String.class.getClassLoader() + " " + Loaders.class.getClassLoader().getName());
    }
}
