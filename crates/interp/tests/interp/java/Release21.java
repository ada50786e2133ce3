import java.time.Duration;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** What JDK 21 added: patterns and virtual threads. */
public class Release21 {
    sealed interface Tree {}

    record Branch(int size, Tree rest) implements Tree {}

    enum Leaf implements Tree { RED, GREEN }

    static String describe(Tree tree) {
        return switch (tree) {
            case Branch(int size, Branch(var inner, var rest)) when size > inner -> "tapering to " + rest;
            case Branch branch -> branch.toString();
            case Leaf.RED -> "red";
            case Leaf.GREEN -> "green";
        };
    }

    public static void main(String[] args) throws Exception {
        Tree twig = new Branch(1, Leaf.RED);
        for (Tree tree : List.of(new Branch(2, twig), twig, Leaf.GREEN).reversed()) {
            System.out.println(describe(tree));
        }

        AtomicInteger woken = new AtomicInteger();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 500; i++) {
                executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(10));
                    return Thread.currentThread().isVirtual() ? woken.incrementAndGet() : 0;
                });
            }
        }
        System.out.println(woken);

        SynchronousQueue<String> queue = new SynchronousQueue<>();
        Thread sleeper = Thread.ofVirtual().name("sleeper").start(() -> {
            try {
                queue.put(Thread.currentThread().getName());
                Thread.sleep(Duration.ofDays(1));
            } catch (InterruptedException e) {
                System.out.println("interrupted");
            }
        });
        System.out.println(queue.take());
        sleeper.interrupt();
        sleeper.join();
        System.out.println(sleeper.getState() + " " + sleeper.isDaemon());
    }
}
