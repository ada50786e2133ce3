import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Each way to block, the state that it shows, and its interruption. */
public class Interrupts {
    static void interrupt(Thread.State blockedState, Callable<String> block) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                System.out.println(block.call() + " " + Thread.interrupted());
            } catch (Exception e) {
                throw new IllegalStateException(e.getClass().getName() + " " + Thread.interrupted());
            }
        }, "worker");
        thread.setUncaughtExceptionHandler((who, e) -> System.out.println(who.getName() + ": " + e.getMessage()));
        System.out.println(thread.getState());
        thread.start();
        while (thread.getState() != blockedState) Thread.yield();
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        interrupt(Thread.State.TIMED_WAITING, () -> {
            Thread.sleep(600_000);
            return "woke";
        });
        interrupt(Thread.State.WAITING, () -> {
            synchronized (lock) {
                lock.wait();
            }
            return "notified";
        });
        interrupt(Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            return "unparked";
        });
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        System.out.println("a permit is kept");
    }
}
