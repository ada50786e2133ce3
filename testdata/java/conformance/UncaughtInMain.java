/** After main fails, other threads finish, daemons are dropped and hooks run. The exit code is 1. */
public class UncaughtInMain {
    static void await(Thread thread, String then) {
        try {
            thread.join();
            System.out.println(then);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> await(main, "outlived main")).start();
        Thread daemon = new Thread(() -> await(Thread.currentThread(), "not reached"));
        daemon.setDaemon(true);
        daemon.start();
        throw new IllegalStateException("outer", new ArithmeticException("inner"));
    }
}
