/** Dense, sparse, string and enum switches, records and sealed types. */
public class Switches {
    enum Planet {
        MERCURY,
        EARTH {
            @Override
            int moons() {
                return 1;
            }
        },
        MARS;

        int moons() {
            return ordinal();
        }
    }

    sealed interface Shape permits Circle, Label {}

    record Circle(double radius, long id, boolean filled) implements Shape {}

    record Label(String text, char mark, float size, Shape target) implements Shape {}

    @SuppressWarnings("fallthrough")
    static int dense(int key) {
        int result = 0;
        switch (key) {
            case -1: result += 1;
            case 0: result += 10; break;
            default: result += 100;
            case 2: result += 1000; break;
            case 3: return -3;
        }
        return result;
    }

    static String sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> "least";
            case -1, 1000 -> "listed";
            case Integer.MAX_VALUE -> "greatest";
            default -> "other";
        };
    }

    /** The first two labels have one hash code. */
    static int text(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "" -> 3;
            default -> 0;
        };
    }

    public static void main(String[] args) {
        for (int key : new int[] {Integer.MIN_VALUE, -2, -1, 0, 1, 2, 3, 1000, Integer.MAX_VALUE}) {
            System.out.println(dense(key) + " " + sparse(key));
        }
        System.out.println("" + text("Aa") + text("BB") + text("C#") + text(""));
        for (Planet planet : Planet.values()) {
            System.out.println(planet + " " + planet.moons() + " " + switch (planet) {
                case EARTH -> "home";
                case MERCURY, MARS -> "away";
            });
        }
        Circle circle = new Circle(Double.NaN, 1L << 33, true);
        for (Shape shape : new Shape[] {circle, new Label(null, 'x', -0f, circle)}) {
            System.out.println(shape + " " + shape.hashCode() + " " + shape.equals(new Circle(Double.NaN, 1L << 33, true)));
            if (shape instanceof Label label && label.target() instanceof Circle target) {
                System.out.println(target.id() + " " + label.equals(new Label(null, 'x', 0f, circle)));
            }
        }
    }
}
