/** Hooks run on exit, even when another thread asks for it while main is blocked. */
public class ShutdownHooks {
    public static void main(String[] args) throws InterruptedException {
        Thread removed = new Thread(() -> System.out.println("not reached"));
        Runtime.getRuntime().addShutdownHook(removed);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.println(Runtime.getRuntime().removeShutdownHook(removed));
        Thread leaver = new Thread(() -> System.exit(7));
        leaver.start();
        leaver.join();
        System.out.println("not reached");
    }
}
