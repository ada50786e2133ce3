import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Well-formed uses of Unsafe, seen by ordinary loads. */
public class UnsafeAccess {
    long number = 1;
    Object reference = "old";

    public static void main(String[] args) throws ReflectiveOperationException {
        Field singleton = Unsafe.class.getDeclaredField("theUnsafe");
        singleton.setAccessible(true);
        Unsafe unsafe = (Unsafe) singleton.get(null);
        long number = unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField("number"));
        long reference = unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField("reference"));

        UnsafeAccess object = new UnsafeAccess();
        System.out.println(object.number + " " + unsafe.compareAndSwapLong(object, number, 1, 2) + " " + object.number);
        System.out.println(object.reference + " " + unsafe.getAndSetObject(object, reference, "new") + " " + object.reference);
        System.out.println(((UnsafeAccess) unsafe.allocateInstance(UnsafeAccess.class)).reference);

        int[] ints = {1, 2, 3};
        long address = unsafe.allocateMemory(8);
        unsafe.setMemory(address, 8, (byte) 1);
        unsafe.putInt(address + 4, 9);
        int before = ints[1];
        unsafe.copyMemory(null, address, ints, Unsafe.ARRAY_INT_BASE_OFFSET + Unsafe.ARRAY_INT_INDEX_SCALE, 8);
        unsafe.freeMemory(address);
        System.out.println(before + " " + ints[1] + " " + ints[2]);
    }
}
