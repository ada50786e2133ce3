import java.io.*;
import java.util.*;
import java.util.function.*;

/** The corners of lambdas, concatenation and record methods. */
public class DynamicForms {
    interface Source<T> { T get(); }
    interface Text { String get(); }
    interface Both extends Source<String>, Text {}
    interface Marker {}

    static class Noisy {
        final String name;
        Noisy(String name) { this.name = name; }
        @Override public String toString() { System.out.print(name + " "); return name.isEmpty() ? null : name; }
        @Override public int hashCode() { System.out.print(name + " "); return name.length(); }
        @Override public boolean equals(Object other) { System.out.print(name + " "); return true; }
    }

    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text) {}
    record Pair(Noisy first, Noisy second) {}

    static double half(double value) { return value / 2; }
    static <T> T same(T value) { return value; }
    private int secret() { return 42; }
    static Runnable stateless() { return DynamicForms::stateless; }

    static void fails(Runnable code) {
        try {
            code.run();
            System.out.println("no exception");
        } catch (RuntimeException e) {
            System.out.println(e.getClass());
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() throws Exception {
        IntToDoubleFunction widened = DynamicForms::half;
        Function<Character, Object> unboxedAndWidened = DynamicForms::half;
        ToLongFunction<Integer> erasedResult = DynamicForms::same;
        IntFunction<Object> boxed = DynamicForms::same;
        Predicate<Boolean> flag = DynamicForms::same;
        Consumer<Long> dropped = Long::reverse;
        dropped.accept(1L);
        System.out.println(widened.applyAsDouble(3) + " " + unboxedAndWidened.apply('a') + " " + erasedResult.applyAsLong(-5)
            + " " + boxed.apply(7).getClass() + " " + flag.test(true));

        Both both = () -> "bridged";
        ToIntFunction<DynamicForms> unbound = DynamicForms::secret;
        Function<String, StringBuilder> made = StringBuilder::new;
        System.out.println(((Source<String>) both).get() + ((Text) both).get() + unbound.applyAsInt(new DynamicForms()) + made.apply("!"));

        fails(() -> ((Function) made).apply(1));
        fails(() -> unbound.applyAsInt(null));
        fails(() -> dropped.accept(null));

        Runnable other = DynamicForms::stateless;
        System.out.println((stateless() == stateless()) + " " + (stateless() == other) + " " + other.getClass().isSynthetic());

        long captured = 1L << 40;
        Object original = (Function<String, String> & Serializable & Marker) text -> text + captured;
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(((Function<String, String>) copy).apply("copy ") + " " + (copy instanceof Marker));
    }

    static void concatenation(byte b, short s, char c, float f, Object none, char[] chars) {
        System.out.println(b + "|" + s + c + f + "\u0001" + none + "\u0002" + (b < s) + ("" + chars).startsWith("[C@"));
        System.out.println("<" + new Noisy("a") + new Noisy("") + new Noisy("c"));
    }

    static void records() {
        Function<Double, All> with = d -> new All(true, (byte) -1, 'c', (short) -2, 3, -1L << 35, Float.NaN, d, null);
        System.out.println(with.apply(0.5) + " " + with.apply(0.5).hashCode() + " " + new Empty() + new Empty().hashCode());
        All zero = with.apply(0.0);
        System.out.println(List.of(zero.equals(with.apply(0.0)), zero.equals(with.apply(-0.0)), zero.equals(null), new Empty().equals(zero)));
        record Local(int x) {}
        Pair pair = new Pair(new Noisy("one"), new Noisy("three"));
        System.out.println(pair + " " + pair.hashCode() + " " + pair.equals(new Pair(new Noisy("x"), new Noisy("y"))) + new Local(1));
    }

    public static void main(String[] args) throws Exception {
        lambdas();
        concatenation((byte) -1, (short) 2, 'c', 0.1f, null, new char[] {'x'});
        records();
    }
}
