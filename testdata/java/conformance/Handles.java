import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.WrongMethodTypeException;
import java.util.List;

/** Method handles of each kind, their conversions and the common combinators. */
public class Handles {
    private int value = 3;

    static long divide(long a, int b) {
        return a / b;
    }

    static boolean isSmall(long a) {
        return a < 10;
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle divide = lookup.findStatic(Handles.class, "divide", methodType(long.class, long.class, int.class));
        MethodHandle size = lookup.findVirtual(List.class, "size", methodType(int.class));
        Handles object = (Handles) lookup.findConstructor(Handles.class, methodType(void.class)).invokeExact();
        lookup.findSetter(Handles.class, "value", int.class).invoke(object, 4);
        System.out.println((long) divide.invokeExact(42L, 5) + " " + divide.invoke(9, (Object) 3) + " " + object.value);
        System.out.println(size.bindTo(List.of(1, 2)).invoke() + " " + divide.invokeWithArguments(8, 2) + " " + divide);
        try {
            int wrong = (int) divide.invokeExact(1, 1);
        } catch (WrongMethodTypeException e) {
            System.out.println("wrong type");
        }

        MethodHandle half = MethodHandles.insertArguments(divide, 1, 2);
        MethodHandle isSmall = lookup.unreflect(Handles.class.getDeclaredMethod("isSmall", long.class));
        MethodHandle shrink = MethodHandles.guardWithTest(isSmall, MethodHandles.identity(long.class), half);
        MethodHandle fallback = MethodHandles.dropArguments(MethodHandles.constant(long.class, -1L), 0, Exception.class);
        MethodHandle safe = MethodHandles.catchException(divide, ArithmeticException.class, fallback);
        System.out.println(shrink.invoke(4) + " " + shrink.invoke(40) + " " + safe.invoke(1, 0));
        System.out.println(MethodHandles.filterArguments(divide, 1, size).invoke(12, List.of(1, 2, 3)));

        MutableCallSite site = new MutableCallSite(half);
        MethodHandle invoker = site.dynamicInvoker();
        long sum = 0;
        for (long i = 0; i < 300; i++) {
            sum += (long) invoker.invokeExact(i);
            site.setTarget(i % 2 == 0 ? shrink : half);
        }
        System.out.println(sum);
    }
}
