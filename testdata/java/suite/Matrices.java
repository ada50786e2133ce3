// args: 8 9
// bench-args: 150 9
import java.util.Random;

/** Multiplies two matrices and solves a linear system, through accessors over rows of doubles. */
public class Matrices {
    static final class Matrix {
        private final double[][] cells;

        Matrix(int rows, int columns) {
            cells = new double[rows][columns];
        }

        static Matrix random(int rows, int columns, Random random) {
            Matrix matrix = new Matrix(rows, columns);
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    matrix.set(row, column, random.nextDouble() - 0.5);
                }
            }
            return matrix;
        }

        int rows() {
            return cells.length;
        }

        int columns() {
            return cells[0].length;
        }

        double get(int row, int column) {
            return cells[row][column];
        }

        void set(int row, int column, double value) {
            cells[row][column] = value;
        }

        Matrix times(Matrix other) {
            Matrix product = new Matrix(rows(), other.columns());
            for (int row = 0; row < product.rows(); row++) {
                for (int column = 0; column < product.columns(); column++) {
                    double sum = 0;
                    for (int k = 0; k < other.rows(); k++) {
                        sum += get(row, k) * other.get(k, column);
                    }
                    product.set(row, column, sum);
                }
            }
            return product;
        }

        /** Gaussian elimination with partial pivoting. The last column is the right-hand side. */
        double[] solve() {
            int size = rows();
            for (int pivot = 0; pivot < size; pivot++) {
                int best = pivot;
                for (int row = pivot + 1; row < size; row++) {
                    if (Math.abs(get(row, pivot)) > Math.abs(get(best, pivot))) {
                        best = row;
                    }
                }
                double[] held = cells[best];
                cells[best] = cells[pivot];
                cells[pivot] = held;
                for (int row = pivot + 1; row < size; row++) {
                    double factor = get(row, pivot) / get(pivot, pivot);
                    for (int column = pivot; column <= size; column++) {
                        cells[row][column] -= factor * cells[pivot][column];
                    }
                }
            }
            double[] solution = new double[size];
            for (int row = size - 1; row >= 0; row--) {
                double rest = get(row, size);
                for (int column = row + 1; column < size; column++) {
                    rest -= get(row, column) * solution[column];
                }
                solution[row] = rest / get(row, row);
            }
            return solution;
        }
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        Matrix system = Matrix.random(size, size, random).times(Matrix.random(size, size + 1, random));
        long checksum = 0;
        for (double value : system.solve()) {
            checksum = checksum * 31 + Math.round(value * 1e6);
        }
        System.out.println(checksum);
    }
}
