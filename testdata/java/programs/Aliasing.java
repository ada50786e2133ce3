import java.lang.reflect.Field;

/** Each case loads a value twice, and something changes it in between. */
public class Aliasing {
    static class Cell {
        int value;
        Cell link;
    }

    static class Special extends Cell {}

    static class Hiding extends Cell {
        int value;
    }

    interface Action {
        void apply(Cell cell);
    }

    static final Cell GLOBAL = new Cell();

    static class Initializer {
        static int trigger = GLOBAL.value = 50;
    }

    static String fields(Cell cell, Special special) {
        int before = cell.value;
        special.value = before + 1;
        return before + " " + cell.value;
    }

    static String elements(Object[] objects, String[] strings, int i, int j) {
        String before = strings[i];
        objects[j] = "changed";
        return before + " " + strings[i];
    }

    static int inLoop(Cell limit, Cell other) {
        int rounds = 0;
        for (int i = 0; i < limit.value; i++) {
            other.value--;
            rounds++;
        }
        return rounds;
    }

    static String throughCall(Cell cell, Action action) {
        int before = cell.value;
        action.apply(cell);
        return before + " " + cell.value;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Special special = new Special();
        System.out.println(fields(special, special) + " " + fields(new Cell(), special));
        String[] strings = {"original"};
        System.out.println(elements(strings, strings, 0, args.length));

        special.value = 10;
        System.out.println(inLoop(special, new Cell()) + " " + inLoop(special, special));
        System.out.println(throughCall(special, cell -> {}) + " " + throughCall(special, cell -> cell.value = 20));

        Hiding hiding = new Hiding();
        hiding.value = 1;
        ((Cell) hiding).value = 2;
        System.out.println(hiding.value + " " + ((Cell) hiding).value);

        int before = GLOBAL.value;
        int unused = Initializer.trigger;
        System.out.println(before + " " + GLOBAL.value);

        int[] array = {1, 2};
        before = array[0];
        System.arraycopy(array, 1, array, 0, 1);
        System.out.println(before + " " + array[0]);

        Field field = Cell.class.getDeclaredField("value");
        Cell local = new Cell();
        before = local.value;
        field.setInt(local, 30);
        System.out.println(before + " " + local.value);

        Cell escaping = new Cell();
        escaping.value = 1;
        try {
            GLOBAL.link = escaping;
            escaping.value = 2;
            escaping.value = array[2];
        } catch (ArrayIndexOutOfBoundsException e) {
            GLOBAL.link.value *= 10;
        }
        System.out.println(escaping.value);
    }
}
