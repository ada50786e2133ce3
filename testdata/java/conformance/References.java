// max-heap: 32m
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Weak, soft and phantom references, their queues, and cleaners. */
public class References {
    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> weakQueue = new ReferenceQueue<>();
        ReferenceQueue<Object> phantomQueue = new ReferenceQueue<>();
        Object kept = new Object();
        Reference<Object> toKept = new WeakReference<>(kept);
        Reference<Object> weak = new WeakReference<>(new Object(), weakQueue);
        Reference<Object> phantom = new PhantomReference<>(new Object(), phantomQueue);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        System.out.println((toKept.get() == kept) + " " + weak.get() + " " + phantom.refersTo(null));
        System.out.println((weakQueue.remove() == weak) + " " + (phantomQueue.remove() == phantom));
        cleaned.await();

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            cache.add(new SoftReference<>(new byte[1 << 20]));
        }
        System.out.println("soft references gave way: " + cache.stream().anyMatch(soft -> soft.get() == null));
    }
}
