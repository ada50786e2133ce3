// args: 4 12 10
// bench-args: 14 110 10
import java.util.Random;

/** Aligns every pair of a family of mutated strings by dynamic programming. */
public class EditDistance {
    interface Costs {
        int gap();

        int change(char from, char to);
    }

    /** A change within the purines or the pyrimidines costs less than one between them. */
    static final class Nucleotides implements Costs {
        public int gap() {
            return 3;
        }

        public int change(char from, char to) {
            if (from == to) {
                return 0;
            }
            return isPurine(from) == isPurine(to) ? 1 : 2;
        }

        private static boolean isPurine(char base) {
            return base == 'A' || base == 'G';
        }
    }

    private final Costs costs;

    EditDistance(Costs costs) {
        this.costs = costs;
    }

    int between(String from, String to) {
        int[][] table = new int[from.length() + 1][to.length() + 1];
        for (int j = 0; j <= to.length(); j++) {
            table[0][j] = j * costs.gap();
        }
        for (int i = 1; i <= from.length(); i++) {
            table[i][0] = i * costs.gap();
            for (int j = 1; j <= to.length(); j++) {
                int changed = table[i - 1][j - 1] + costs.change(from.charAt(i - 1), to.charAt(j - 1));
                int skipped = Math.min(table[i - 1][j], table[i][j - 1]) + costs.gap();
                table[i][j] = Math.min(changed, skipped);
            }
        }
        return table[from.length()][to.length()];
    }

    public static void main(String[] args) {
        String[] family = new String[Integer.parseInt(args[0])];
        int length = Integer.parseInt(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        StringBuilder genome = new StringBuilder("A".repeat(length));
        for (int i = 0; i < family.length; i++) {
            for (int j = 0; j < length / 3; j++) {
                genome.deleteCharAt(random.nextInt(length));
                genome.insert(random.nextInt(length), "ACGT".charAt(random.nextInt(4)));
            }
            family[i] = genome.toString();
        }
        EditDistance distance = new EditDistance(new Nucleotides());
        long total = 0;
        for (int i = 0; i < family.length; i++) {
            for (int j = 0; j < i; j++) {
                total += distance.between(family[i], family[j]);
            }
        }
        System.out.println(total);
    }
}
