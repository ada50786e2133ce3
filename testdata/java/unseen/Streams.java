// args: 100 8
// bench-args: 40000 8
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Filters, groups and sorts orders with the library's streams. */
public class Streams {
    record Order(int customer, int quantity, int price) {
        long total() {
            return (long) quantity * price;
        }
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            orders.add(new Order(random.nextInt(count / 10 + 1), random.nextInt(9), random.nextInt(500)));
        }
        Map<Integer, Long> spent = orders.stream()
                .filter(order -> order.quantity() > 0)
                .collect(Collectors.groupingBy(Order::customer, TreeMap::new, Collectors.summingLong(Order::total)));
        long largest = orders.stream()
                .sorted(Comparator.comparingLong(Order::total).reversed().thenComparingInt(Order::customer))
                .limit(count / 4)
                .mapToLong(order -> spent.getOrDefault(order.customer(), 0L))
                .sum();
        System.out.println(spent.size() + " customers, " + largest);
    }
}
