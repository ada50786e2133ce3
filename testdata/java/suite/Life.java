// args: 10 3 1
// bench-args: 80 32 1
import java.util.Random;

/** The game of life on a torus, with an enum of directions and a replaceable rule. */
public class Life {
    enum Direction {
        NORTH(0, -1), NORTH_EAST(1, -1), EAST(1, 0), SOUTH_EAST(1, 1),
        SOUTH(0, 1), SOUTH_WEST(-1, 1), WEST(-1, 0), NORTH_WEST(-1, -1);

        static final Direction[] ALL = values();

        final int dx;
        final int dy;

        Direction(int dx, int dy) {
            this.dx = dx;
            this.dy = dy;
        }
    }

    interface Rule {
        boolean lives(boolean alive, int neighbours);
    }

    record Position(int x, int y) {
        Position step(Direction direction, int size) {
            return new Position((x + direction.dx + size) % size, (y + direction.dy + size) % size);
        }
    }

    static final class Board {
        private final int size;
        private final boolean[] cells;

        Board(int size) {
            this.size = size;
            this.cells = new boolean[size * size];
        }

        boolean isAlive(Position position) {
            return cells[position.y() * size + position.x()];
        }

        void set(Position position, boolean alive) {
            cells[position.y() * size + position.x()] = alive;
        }

        int neighbours(Position position) {
            int count = 0;
            for (Direction direction : Direction.ALL) {
                if (isAlive(position.step(direction, size))) {
                    count++;
                }
            }
            return count;
        }

        Board next(Rule rule) {
            Board next = new Board(size);
            for (int y = 0; y < size; y++) {
                for (int x = 0; x < size; x++) {
                    Position position = new Position(x, y);
                    next.set(position, rule.lives(isAlive(position), neighbours(position)));
                }
            }
            return next;
        }
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[2]));
        Board board = new Board(size);
        for (int i = 0; i < size * size / 2; i++) {
            board.set(new Position(random.nextInt(size), random.nextInt(size)), true);
        }
        for (int generations = Integer.parseInt(args[1]); generations > 0; generations--) {
            board = board.next((alive, neighbours) -> neighbours == 3 || alive && neighbours == 2);
        }
        long checksum = 0;
        for (boolean alive : board.cells) {
            checksum = checksum * 3 + (alive ? 1 : 0);
        }
        System.out.println(checksum);
    }
}
