import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** Reaches code in every indirect way. Each method that calls hit() prints its own name. */
public class Indirect {
    static void hit() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        System.out.println(caller.getClassName() + "." + caller.getMethodName());
    }

    public interface Task { void go(); }

    static class Initialized { static int n = 1; static { hit(); } }
    interface Defaults { default void inherited() { hit(); } }
    static class Worker extends Thread { public void run() { hit(); } }
    static class Finalized { @SuppressWarnings("deprecation") protected void finalize() { hit(); } }
    static class Printed { public String toString() { hit(); return ""; } }
    static class Concatenated { public String toString() { hit(); return ""; } }
    static class Uncaught extends RuntimeException { public String getMessage() { hit(); return ""; } }
    static void referenced() { hit(); }
    static void pooled() { hit(); }
    static void atExit() { hit(); }

    // No interface is shared below, so each call is found only if its own object arrives.
    static class Copied { void copied() { hit(); } }
    static class Grown { void grown() { hit(); } }
    static class Listed { void listed() { hit(); } }
    static class Cloned implements Cloneable {
        Cloned copy() throws Exception { return (Cloned) clone(); }
        void cloned() { hit(); }
    }
    static class Mapped { void mapped() { hit(); } }
    static class Swapped { void swapped() { hit(); } }
    static class Updated { void updated() { hit(); } }
    static class Handled { void handled() { hit(); } }
    static class HandledStatically { void handled() { hit(); } }
    static class Poked { void poked() { hit(); } }
    static class Promised { void promised() { hit(); } }
    static class Reflected { void reflected() { hit(); } }
    static class Thrown extends Exception { void caught() { hit(); } }
    enum Colour { RED { void paint() { hit(); } }; abstract void paint(); }
    static class Holder { volatile Updated updated; Handled handled; Poked poked; public Reflected reflected; }
    static HandledStatically shared;

    static class Named { static { hit(); } }
    static class ByName { public ByName() { hit(); } public void invoked() { hit(); } }
    static class ByObject { public void invoked() { hit(); } }
    interface Plugin { void plug(); }
    static class Computed implements Plugin { public void plug() { hit(); } }
    static class ByHandle { static void found() { hit(); } void bound() { hit(); } ByHandle() { hit(); } }
    interface Proxied { void proxied(); }
    static class Handler implements InvocationHandler {
        public Object invoke(Object proxy, Method method, Object[] args) { hit(); return null; }
    }
    public static class Provider implements Task { public void go() { hit(); } }
    static class Part implements Serializable {
        private void writeObject(ObjectOutputStream out) { hit(); }
        private void readObject(ObjectInputStream in) { hit(); }
    }
    static class Saved implements Serializable {
        Object part = new Part();
        Object writeReplace() { hit(); return this; }
        Object readResolve() { hit(); return this; }
        void restored() { hit(); }
    }

    static class Cell { Celled celled = new Celled(); }
    static class Celled { void celled() { hit(); } }
    static class Counted { public static int n = 1; static { hit(); } }

    static class NeverMade implements Runnable { public void run() { hit(); } }
    static class NeverRun implements Runnable { public void run() { hit(); } }
    static void neverCalled() { hit(); }

    static Object create(String name) throws Exception {
        return Class.forName(name).getDeclaredConstructor().newInstance();
    }

    static class Ensured { static { hit(); } }
    static class Far { void far() { hit(); } }
    static class Distant { static Far far; }
    static class Counter { static int n; static { hit(); } }
    static class Collected { void collected() { hit(); } }
    static void collect(Collected... all) { all[0].collected(); }
    public interface Defaulted { default void defaulted() { hit(); } }

    static void handles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.ensureInitialized(Ensured.class);
        lookup.findStaticVarHandle(Distant.class, "far", Far.class).set(new Far());
        Distant.far.far();
        lookup.findStaticVarHandle(Counter.class, "n", int.class).get();
        lookup.findStatic(Indirect.class, "collect", MethodType.methodType(void.class, Collected[].class)).invoke(new Collected());
        Class<?>[] interfaces = {Defaulted.class};
        ((Defaulted) Proxy.newProxyInstance(Indirect.class.getClassLoader(), interfaces, (proxy, method, args) -> InvocationHandler.invokeDefault(proxy, method, args))).defaulted();
    }

    public static void main(String[] args) throws Throwable {
        language();
        threads();
        heap();
        reflection(args);
        handles();
        new NeverRun();
        throw new Uncaught();
    }

    static void language() {
        Initialized.n++;
        new Defaults() {}.inherited();
        Runnable reference = Indirect::referenced;
        reference.run();
        List.of(1).forEach(it -> hit());
        System.out.println(new Printed());
        System.out.print("" + new Concatenated());
        try {
            throw new Thrown();
        } catch (Thrown thrown) {
            thrown.caught();
        }
        for (Colour colour : EnumSet.allOf(Colour.class)) colour.paint();
    }

    static void threads() throws Exception {
        Thread worker = new Worker();
        worker.start();
        worker.join();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(Indirect::pooled).get();
        pool.submit(() -> new Promised()).get().promised();
        pool.shutdown();
        Runtime.getRuntime().addShutdownHook(new Thread(Indirect::atExit));
        new Finalized();
        System.gc();
        System.runFinalization();
    }

    static void heap() throws Throwable {
        Copied[] copies = new Copied[1];
        System.arraycopy(new Object[] {new Copied()}, 0, copies, 0, 1);
        copies[0].copied();
        Arrays.copyOf(new Grown[] {new Grown()}, 2)[0].grown();
        new ArrayList<>(List.of(new Listed())).toArray(new Listed[0])[0].listed();
        Cell[][] grid = (Cell[][]) Array.newInstance(Cell.class, 1, 1);
        grid[0][0] = new Cell();
        grid[0][0].celled.celled();
        new Cloned().copy().cloned();
        Map<String, Mapped> map = new ConcurrentHashMap<>();
        map.put("", new Mapped());
        map.get("").mapped();
        AtomicReference<Swapped> atomic = new AtomicReference<>();
        atomic.compareAndSet(null, new Swapped());
        atomic.get().swapped();
        Holder holder = new Holder();
        AtomicReferenceFieldUpdater.newUpdater(Holder.class, Updated.class, "updated").set(holder, new Updated());
        holder.updated.updated();
        MethodHandles.lookup().findVarHandle(Holder.class, "handled", Handled.class).set(holder, new Handled());
        holder.handled.handled();
        MethodHandles.lookup().findStaticVarHandle(Indirect.class, "shared", HandledStatically.class).set(new HandledStatically());
        shared.handled();
        Field theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
        unsafe.putObject(holder, unsafe.objectFieldOffset(Holder.class.getDeclaredField("poked")), new Poked());
        holder.poked.poked();
        Holder.class.getField("reflected").set(holder, new Reflected());
        holder.reflected.reflected();
    }

    static void reflection(String[] args) throws Throwable {
        Class.forName("Indirect$Named");
        Counted.class.getField("n").getInt(null);
        Class<?> named = Class.forName("Indirect$ByName");
        named.getMethod("invoked").invoke(named.getConstructor().newInstance());
        Object object = new ByObject();
        object.getClass().getMethod("invoked").invoke(object);
        ((Plugin) create("Indirect$" + args[0])).plug();

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType nothing = MethodType.methodType(void.class);
        lookup.findStatic(ByHandle.class, "found", nothing).invokeExact();
        ByHandle made = (ByHandle) lookup.findConstructor(ByHandle.class, nothing).invoke();
        lookup.findVirtual(ByHandle.class, "bound", nothing).bindTo(made).invoke();

        ((Proxied) Proxy.newProxyInstance(Indirect.class.getClassLoader(), new Class<?>[] {Proxied.class}, new Handler())).proxied();
        for (Task task : ServiceLoader.load(Task.class)) task.go();

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Saved());
        }
        ((Saved) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).restored();
    }
}
