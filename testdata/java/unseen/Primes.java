// args: 300
// bench-args: 700000

/** Sieves primes into a bit set of its own, and sums Euler's totient from the least factors. */
public class Primes {
    static class Bits {
        private long[] words = new long[1];

        void set(int index) {
            if (index >> 6 >= words.length) {
                words = java.util.Arrays.copyOf(words, Math.max(words.length * 2, (index >> 6) + 1));
            }
            words[index >> 6] |= 1L << index;
        }

        boolean get(int index) {
            return index >> 6 < words.length && (words[index >> 6] >>> index & 1) != 0;
        }
    }

    private static int[] leastFactor;

    static int totient(int number) {
        int result = number;
        while (number > 1) {
            int factor = leastFactor[number];
            result -= result / factor;
            while (number % factor == 0) {
                number /= factor;
            }
        }
        return result;
    }

    public static void main(String[] args) {
        int limit = Integer.parseInt(args[0]);
        leastFactor = new int[limit];
        Bits crossed = new Bits();
        long sum = 0;
        for (int number = 2; number < limit; number++) {
            if (!crossed.get(number)) {
                for (int multiple = number; multiple < limit; multiple += number) {
                    if (!crossed.get(multiple)) {
                        crossed.set(multiple);
                        leastFactor[multiple] = number;
                    }
                }
            }
            sum += totient(number);
        }
        System.out.println(sum);
    }
}
