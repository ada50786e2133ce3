// args: 5 1
// bench-args: 10 2

/** Counts the placements of queens by backtracking over a persistent list. */
public class Queens {
    record Square(int row, int column) {
        boolean attacks(Square other) {
            return column == other.column || Math.abs(row - other.row) == Math.abs(column - other.column);
        }
    }

    record Placement(Square queen, Placement earlier) {}

    private final int size;
    private long tried;

    Queens(int size) {
        this.size = size;
    }

    private boolean isSafe(Square square, Placement placement) {
        for (Placement rest = placement; rest != null; rest = rest.earlier()) {
            if (rest.queen().attacks(square)) {
                return false;
            }
        }
        return true;
    }

    int complete(int row, Placement placement) {
        if (row == size) {
            return 1;
        }
        int solutions = 0;
        for (int column = 0; column < size; column++) {
            Square square = new Square(row, column);
            tried++;
            if (isSafe(square, placement)) {
                solutions += complete(row + 1, new Placement(square, placement));
            }
        }
        return solutions;
    }

    public static void main(String[] args) {
        Queens queens = new Queens(Integer.parseInt(args[0]));
        for (int rounds = Integer.parseInt(args[1]); rounds > 0; rounds--) {
            System.out.println(queens.complete(0, null) + " solutions, " + queens.tried + " squares tried");
        }
    }
}
