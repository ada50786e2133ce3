// args: 1 3
// bench-args: 60 3
import java.util.Random;

/** Fills sudoku grids by backtracking, always at the cell with the fewest candidates. */
public class Sudoku {
    static final class Unit {
        private int used;

        boolean has(int digit) {
            return (used & 1 << digit) != 0;
        }

        void toggle(int digit) {
            used ^= 1 << digit;
        }
    }

    static final class Cell {
        final Unit[] units;
        int digit;

        Cell(Unit... units) {
            this.units = units;
        }

        boolean allows(int candidate) {
            for (Unit unit : units) {
                if (unit.has(candidate)) {
                    return false;
                }
            }
            return true;
        }

        int candidates() {
            int count = 0;
            for (int candidate = 1; candidate <= 9; candidate++) {
                if (allows(candidate)) {
                    count++;
                }
            }
            return count;
        }

        void toggle(int candidate) {
            digit ^= candidate;
            for (Unit unit : units) {
                unit.toggle(candidate);
            }
        }
    }

    private final Cell[] cells = new Cell[81];

    Sudoku() {
        Unit[] units = new Unit[27];
        for (int i = 0; i < units.length; i++) {
            units[i] = new Unit();
        }
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new Cell(units[i / 9], units[9 + i % 9], units[18 + i / 27 * 3 + i % 9 / 3]);
        }
    }

    boolean fill(Random random) {
        Cell best = null;
        for (Cell cell : cells) {
            if (cell.digit == 0 && (best == null || cell.candidates() < best.candidates())) {
                best = cell;
            }
        }
        if (best == null) {
            return true;
        }
        int start = random.nextInt(9);
        for (int i = 0; i < 9; i++) {
            int candidate = (start + i) % 9 + 1;
            if (best.allows(candidate)) {
                best.toggle(candidate);
                if (fill(random)) {
                    return true;
                }
                best.toggle(candidate);
            }
        }
        return false;
    }

    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int grids = Integer.parseInt(args[0]); grids > 0; grids--) {
            Sudoku sudoku = new Sudoku();
            sudoku.fill(random);
            for (Cell cell : sudoku.cells) {
                checksum = checksum * 31 + cell.digit;
            }
        }
        System.out.println(checksum);
    }
}
