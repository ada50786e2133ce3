/** Mutual exclusion, wait and notify, and a spin on a volatile field. */
public class Monitors {
    private Integer slot;
    private int total;
    private volatile boolean released;

    synchronized void put(int value) throws InterruptedException {
        while (slot != null) wait();
        slot = value;
        notifyAll();
    }

    synchronized int take() throws InterruptedException {
        // Waiting gives up both holds on the monitor.
        synchronized (this) {
            while (slot == null) wait();
        }
        int value = slot;
        slot = null;
        notifyAll();
        return value;
    }

    void produce() {
        while (!released) {}
        try {
            for (int i = 1; i <= 50; i++) {
                put(i);
                synchronized (Monitors.class) {
                    int before = total;
                    Thread.yield();
                    total = before + 1;
                }
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Monitors shared = new Monitors();
        Thread[] producers = {new Thread(shared::produce), new Thread(shared::produce), new Thread(shared::produce)};
        for (Thread producer : producers) producer.start();
        Thread.sleep(2);
        shared.released = true;
        int sum = 0;
        for (int i = 0; i < 150; i++) sum += shared.take();
        for (Thread producer : producers) producer.join();
        synchronized (shared) {
            shared.wait(2);
        }
        System.out.println(sum + " " + shared.total + " " + producers[0].getState());
    }
}
