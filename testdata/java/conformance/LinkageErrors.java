import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Runs a client against classes that changed after it was compiled. */
public class LinkageErrors {
    public static class OldLib {
        public int gone;
        public int nowStatic;
        public int nowPrivate;

        public void removed() {}

        public void kept() {}
    }

    public static class NewLib {
        public static int nowStatic;
        private int nowPrivate;

        public void kept() {}
    }

    public static class OldShape {}

    public abstract static class NewShape {}

    public interface OldTask {
        default void work() {}
    }

    public interface NewTask {
        void work();
    }

    public static class Idle implements OldTask {}

    public static class Missing {}

    public static class Client implements Runnable {
        static void use(int which, OldLib lib) {
            switch (which) {
                case 0 -> lib.kept();
                case 1 -> lib.gone++;
                case 2 -> lib.nowStatic++;
                case 3 -> lib.nowPrivate++;
                case 4 -> lib.removed();
                case 5 -> new OldShape();
                case 6 -> new Idle().work();
                default -> new Missing();
            }
        }

        public void run() {
            for (int which = 0; which < 8; which++) {
                for (OldLib lib : new OldLib[] {new OldLib(), null}) {
                    try {
                        use(which, lib);
                        System.out.println(which + ": fine");
                    } catch (LinkageError | NullPointerException e) {
                        System.out.println(which + ": " + e.getClass().getName());
                    }
                }
            }
        }
    }

    /** Serves each New class under the name of the Old one, and takes every class out of its nest. */
    static class Upgrader extends ClassLoader {
        Upgrader() {
            super(null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Missing")) {
                throw new ClassNotFoundException(name);
            }
            try (InputStream in = getSystemResourceAsStream(name.replace("$Old", "$New") + ".class")) {
                String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                text = text.replace("$New", "$Old").replace("NestHost", "Obsolete");
                byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ((Runnable) new Upgrader().loadClass("LinkageErrors$Client").getConstructor().newInstance()).run();
    }
}
