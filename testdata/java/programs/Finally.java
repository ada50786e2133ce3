/** Finally blocks, resources, nested handlers and monitors on every way out. */
public class Finally {
    record Resource(String name, boolean fails) implements AutoCloseable {
        @Override
        public void close() {
            System.out.println("close " + name);
            if (fails) {
                throw new IllegalStateException(name);
            }
        }
    }

    static int keepsResult() {
        int x = 1;
        try {
            return x;
        } finally {
            x = 2;
        }
    }

    @SuppressWarnings("finally")
    static int swallows() {
        try {
            throw new Error();
        } finally {
            return 3;
        }
    }

    static String loops() {
        StringBuilder trace = new StringBuilder();
        outer:
        for (int i = 0; i < 4; i++) {
            try {
                for (int j = 0; ; j++) {
                    try {
                        if (i == 0) break;
                        if (i == 1) continue outer;
                        if (i == 2) throw new UnsupportedOperationException();
                        break outer;
                    } finally {
                        trace.append(i).append(j);
                    }
                }
            } catch (UnsupportedOperationException e) {
                trace.append('!');
            } finally {
                trace.append(';');
            }
        }
        return trace.toString();
    }

    static synchronized void failLocked(Object lock) {
        synchronized (lock) {
            throw new IllegalArgumentException("outer", new ArithmeticException("inner"));
        }
    }

    public static void main(String[] args) {
        System.out.println(keepsResult() + " " + swallows() + " " + loops());
        try (Resource a = new Resource("a", true); Resource b = null; Resource c = new Resource("c", false)) {
            throw new Exception("body");
        } catch (IllegalStateException e) {
            System.out.println("wrong handler");
        } catch (Exception e) {
            System.out.println(e + " suppressed " + e.getSuppressed()[0]);
        }
        Object lock = new Object();
        try {
            failLocked(lock);
        } catch (RuntimeException e) {
            System.out.println(e.getCause() + " " + Thread.holdsLock(lock) + " " + Thread.holdsLock(Finally.class));
        }
    }
}
