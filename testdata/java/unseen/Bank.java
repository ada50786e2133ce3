// args: 200 4
// bench-args: 120000 4
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Random;

/** A discrete-event simulation of customers who queue for tellers. */
public class Bank {
    abstract class Event implements Comparable<Event> {
        final long time;

        Event(long time) {
            this.time = time;
        }

        abstract void happen();

        @Override
        public int compareTo(Event other) {
            return Long.compare(time, other.time);
        }
    }

    class Arrival extends Event {
        Arrival(long time) {
            super(time);
        }

        void happen() {
            waiting.addLast(this);
            serve(time);
            if (--expected > 0) {
                events.add(new Arrival(time + random.nextInt(20)));
            }
        }
    }

    class Departure extends Event {
        Departure(long time) {
            super(time);
        }

        void happen() {
            idleTellers++;
            serve(time);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Deque<Arrival> waiting = new ArrayDeque<>();
    private final Random random;
    private int expected;
    private int idleTellers = 30;
    private long waited;

    Bank(int customers, Random random) {
        this.expected = customers;
        this.random = random;
    }

    private void serve(long now) {
        while (idleTellers > 0 && !waiting.isEmpty()) {
            idleTellers--;
            waited += now - waiting.removeFirst().time;
            events.add(new Departure(now + random.nextInt(550)));
        }
    }

    long run() {
        events.add(new Arrival(0));
        while (!events.isEmpty()) {
            events.poll().happen();
        }
        return waited;
    }

    public static void main(String[] args) {
        System.out.println(new Bank(Integer.parseInt(args[0]), new Random(Long.parseLong(args[1]))).run());
    }
}
