import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Variable handles on fields, elements and byte views, seen by ordinary loads. */
public class VarHandles {
    int count;
    String name = "old";
    static double level;

    public static void main(String[] args) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        VarHandle count = lookup.findVarHandle(VarHandles.class, "count", int.class);
        VarHandle name = lookup.findVarHandle(VarHandles.class, "name", String.class);
        VarHandles object = new VarHandles();
        System.out.println(object.count + " " + (int) count.getAndAdd(object, 5) + " " + object.count);
        System.out.println(name.compareAndSet(object, "other", "x") + " " + name.compareAndSet(object, "old", "new") + " " + object.name);
        long widened = (long) count.getVolatile(object);
        Object boxed = count.getAndBitwiseOr(object, (byte) 2);
        lookup.findStaticVarHandle(VarHandles.class, "level", double.class).setRelease(2.5);
        System.out.println(widened + " " + boxed + " " + object.count + " " + level);

        byte[] bytes = new byte[12];
        VarHandle element = MethodHandles.arrayElementVarHandle(byte[].class);
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, 0x0102030405060708L);
        System.out.println((byte) element.getAndSet(bytes, 2, (byte) -1) + " " + ByteBuffer.wrap(bytes).getInt(1));
        try {
            element.set(bytes, 12, (byte) 0);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
