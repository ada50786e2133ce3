import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import sun.misc.Unsafe;

/** Each case reads a cell, has it changed by something other than a plain store, and reads it again. */
public class HiddenWrites {
    static class Box {
        int value;
        final int fixed;
        byte small;
        boolean flag;
        volatile boolean ready;

        Box(int fixed) { this.fixed = fixed; }
    }

    static final Box SHARED = new Box(0);
    static int counter;

    static class ByField { static int any = ++counter; }
    static class ByCall { static { SHARED.value += 5; } static void touch() {} }
    static class ByNew { static { counter += 100; } }
    static class ByCallee { static int any = SHARED.value = 77; }

    interface Action { void run(Box box); }
    static class Idle implements Action { public void run(Box box) {} }

    static int readsAny() { return ByCallee.any; }

    static void initializers(Box box) {
        int a = counter, any = ByField.any, b = counter;
        int c = box.value;
        ByCall.touch();
        int d = box.value;
        new ByNew();
        int e = counter, f = box.value;
        readsAny();
        System.out.println(a + " " + any + " " + b + " " + c + " " + d + " " + e + " " + f + " " + box.value);
    }

    static void reflection(Box box, int[] array) throws Exception {
        Field value = Box.class.getDeclaredField("value"), fixed = Box.class.getDeclaredField("fixed");
        fixed.setAccessible(true);
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            sum = sum * 7 + box.value + box.fixed + array[0];
            value.setInt(box, i + 1);
            fixed.setInt(box, i + 10);
            Array.setInt(array, 0, i + 100);
        }
        System.out.println(sum + " " + box.value + " " + box.fixed + " " + array[0]);
    }

    static void unsafe(Box box, long[] array) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        long offset = unsafe.objectFieldOffset(Box.class.getDeclaredField("value"));
        int a = box.value;
        long b = array[0];
        unsafe.putInt(box, offset, a + 1);
        int c = box.value;
        unsafe.putLong(array, Unsafe.ARRAY_LONG_BASE_OFFSET, 9);
        System.out.println(a + " " + b + " " + c + " " + array[0]);
    }

    static void handles(Box box) throws Throwable {
        VarHandle value = MethodHandles.lookup().findVarHandle(Box.class, "value", int.class);
        int a = box.value;
        value.set(box, a + 3);
        System.out.println(a + " " + box.value);
    }

    static void natives(int[] array, int[] other) {
        int a = array[1];
        System.arraycopy(other, 0, array, 1, 1);
        int b = array[1];
        Arrays.fill(array, 4);
        int c = array[1];
        int[] fresh = new int[2];
        System.arraycopy(other, 0, fresh, 0, 1);
        System.out.println(a + " " + b + " " + c + " " + fresh[0] + " " + fresh[1]);
    }

    static int around(Action action, Box box) {
        int before = box.value;
        action.run(box);
        return box.value - before;
    }

    static void threads(Box box) throws Exception {
        Thread joined = new Thread(() -> box.value = 1);
        int a = box.value;
        joined.start();
        joined.join();
        int b = box.value;

        new Thread(() -> { box.small = 2; box.ready = true; }).start();
        int c = box.small & 0;
        while (!box.ready) {}
        c += box.small;

        new Thread(() -> { synchronized (box) { box.flag = true; } }).start();
        while (true) {
            synchronized (box) {
                if (box.flag) break;
            }
        }

        AtomicIntegerArray signal = new AtomicIntegerArray(1);
        int d = box.value;
        new Thread(() -> { box.value = 3; signal.set(0, 1); }).start();
        while (signal.get(0) == 0) {}
        System.out.println(a + " " + b + " " + c + " " + d + " " + box.value);
    }

    static void writeAndThrow(Box box) {
        if (box.fixed == 0) {
            box.value++;
            throw new IllegalStateException();
        }
    }

    static int thrown(Box box) {
        int before = box.value;
        try {
            writeAndThrow(box);
        } catch (IllegalStateException e) {
            before--;
        }
        return box.value - before;
    }

    public static void main(String[] args) throws Throwable {
        initializers(SHARED);
        reflection(new Box(1), new int[1]);
        unsafe(new Box(0), new long[1]);
        handles(new Box(0));
        natives(new int[] {1, 2}, new int[] {8});
        Action proxy = (Action) Proxy.newProxyInstance(Action.class.getClassLoader(), new Class<?>[] {Action.class},
            (self, method, arguments) -> ((Box) arguments[0]).value += 6);
        System.out.println(around(new Idle(), new Box(0)) + " " + around(proxy, new Box(0)));
        threads(new Box(0));
        System.out.println(thrown(new Box(0)) + " " + thrown(new Box(1)));
    }
}
