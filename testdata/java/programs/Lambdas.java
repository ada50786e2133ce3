import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Lambdas and each kind of method reference, with their conversions. */
public class Lambdas {
    interface Marker {}

    static class Parent {
        String name() {
            return "parent";
        }
    }

    static class Child extends Parent {
        private int calls;

        @Override
        String name() {
            Supplier<String> inherited = super::name;
            Supplier<Integer> count = () -> ++calls;
            return inherited.get() + count.get() + count.get();
        }
    }

    static Supplier<String> constant() {
        return () -> "constant";
    }

    static double half(double value) {
        return value / 2;
    }

    public static void main(String[] args) {
        long wide = 1L << 40;
        double fraction = 2.5 + args.length;
        int narrow = args.length + 3;
        LongSupplier captures = () -> wide + (long) (fraction * narrow);
        System.out.println(captures.getAsLong());

        Function<Integer, Function<Integer, Integer>> add = a -> b -> a + b;
        System.out.println(add.apply(3).andThen(add.apply(4)).apply(5));

        Function<Integer, Double> unboxAndWiden = Lambdas::half;
        ToLongFunction<String> widenResult = String::length;
        BiFunction<String, Integer, Character> boxResult = String::charAt;
        System.out.println(unboxAndWiden.apply(5) + " " + widenResult.applyAsLong("four") + " " + boxResult.apply("abc", 1));

        Supplier<Parent> construct = Child::new;
        Function<Parent, String> dispatch = Parent::name;
        IntFunction<int[]> allocate = int[]::new;
        System.out.println(dispatch.apply(construct.get()) + " " + allocate.apply(6).length);

        Runnable marked = (Runnable & Marker) () -> System.out.println("marked");
        marked.run();
        System.out.println((marked instanceof Marker) + " " + (constant() == constant()));

        List<String> words = new ArrayList<>(List.of("pear", "fig", "apple", "kiwi", "date"));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        words.removeIf("kiwi"::equals);
        words.forEach(System.out::println);

        String none = args.length > 0 ? "" : null;
        try {
            Supplier<Integer> bound = none::length;
            System.out.println("bound to null");
        } catch (NullPointerException e) {
            System.out.println("a null receiver fails at once");
        }
    }
}
