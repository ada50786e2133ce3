import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Executors, futures, barriers, concurrent maps and parallel streams. */
public class Concurrency {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        Map<Integer, LongAdder> counts = new ConcurrentHashMap<>();
        ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
        CyclicBarrier barrier = new CyclicBarrier(4);
        for (int worker = 0; worker < 3; worker++) {
            pool.submit(() -> {
                for (int i = 0; i < 500; i++) {
                    counts.computeIfAbsent(own.get()[0]++ % 7, key -> new LongAdder()).increment();
                }
                return barrier.await();
            });
        }
        barrier.await();
        System.out.println(new TreeMap<>(counts) + " " + own.get()[0]);
        System.out.println(pool.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
        var six = CompletableFuture.supplyAsync(() -> 6, pool);
        System.out.println(six.thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).join());
        try {
            pool.submit(() -> 1 / args.length).get();
        } catch (ExecutionException e) {
            System.out.println(e.getCause());
        }
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
        System.out.println(IntStream.range(0, 5000).parallel().mapToLong(i -> (long) i * i).sum());
    }
}
