// args: 500 7
// bench-args: 600000 7
import java.util.Random;

/** An object that holds an array of random numbers and sorts it in place. */
public class QuickSort {
    private final int[] numbers;

    QuickSort(int count, Random random) {
        numbers = new int[count];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = random.nextInt(1_000_000);
        }
    }

    void sort(int low, int high) {
        if (low >= high) {
            return;
        }
        int pivot = numbers[low + (high - low) / 2];
        int left = low;
        int right = high;
        while (left <= right) {
            while (numbers[left] < pivot) {
                left++;
            }
            while (numbers[right] > pivot) {
                right--;
            }
            if (left <= right) {
                swap(left, right);
                left++;
                right--;
            }
        }
        sort(low, right);
        sort(left, high);
    }

    private void swap(int i, int j) {
        int held = numbers[i];
        numbers[i] = numbers[j];
        numbers[j] = held;
    }

    boolean isSorted() {
        for (int i = 1; i < numbers.length; i++) {
            if (numbers[i - 1] > numbers[i]) {
                return false;
            }
        }
        return true;
    }

    long checksum() {
        long sum = 0;
        for (int number : numbers) {
            sum = sum * 31 + number;
        }
        return sum;
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        QuickSort sorter = new QuickSort(count, new Random(Long.parseLong(args[1])));
        sorter.sort(0, count - 1);
        System.out.println("sorted " + sorter.isSorted() + ", checksum " + sorter.checksum());
    }
}
