import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Describing, creating, reading and calling through core reflection. */
public class Reflection {
    sealed interface Shape permits Point {}

    record Point(int x, List<String> tags) implements Shape {}

    static class Account<T extends Number> {
        private final long balance;
        static String bank = "north";

        private Account(long balance) {
            this.balance = balance;
        }

        protected double share(int parts, T[] unused) throws ArithmeticException {
            return balance / parts;
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> type = Class.forName("Reflection$Account");
        Object account = type.getDeclaredConstructor(long.class).newInstance(90);
        Field balance = type.getDeclaredField("balance");
        balance.setAccessible(true);
        balance.setLong(account, balance.getLong(account) + 10);
        System.out.println(balance + " " + balance.get(account) + " " + type.getDeclaredField("bank").get(null));

        Method share = type.getDeclaredMethod("share", int.class, Number[].class);
        double sum = 0;
        for (short parts = 1; parts < 40; parts++) {
            sum += (Double) share.invoke(account, parts, null);
        }
        System.out.println(share.toGenericString() + " " + sum);
        for (Object parts : new Object[] {0, "text"}) {
            try {
                share.invoke(account, parts, null);
            } catch (InvocationTargetException | IllegalArgumentException e) {
                System.out.println(e.getClass().getName() + " " + (e.getCause() instanceof ArithmeticException));
            }
        }
        try {
            String.class.getDeclaredField("value").get("");
        } catch (IllegalAccessException e) {
            System.out.println("private to String");
        }

        Class<?> anonymous = new Object() {}.getClass();
        System.out.println(anonymous.getEnclosingMethod().getName() + " " + type.getDeclaringClass() + " " + type.getNestHost());
        System.out.println(Arrays.toString(Point.class.getRecordComponents()) + Arrays.toString(Shape.class.getPermittedSubclasses()));
        System.out.println(Point.class.toGenericString() + " " + Point.class.getRecordComponents()[1].getGenericType());
        System.out.println(String.class.getModule() + " " + type.getModule().isNamed() + " " + Thread.State.valueOf("NEW"));
        int[][] grid = (int[][]) Array.newInstance(int.class, 2, 3);
        Array.set(Array.get(grid, 1), 2, 'a');
        System.out.println(grid.getClass().getName() + " " + Arrays.deepToString(grid));
    }
}
