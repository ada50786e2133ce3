/** Walks off the end of a list, and so ends with exit code 1. */
public class UncaughtNull {
    record Link(int value, Link next) {}

    public static void main(String[] args) {
        Link link = new Link(1, new Link(2, new Link(3, null)));
        System.out.println("first " + link.value);
        while (true) {
            link = link.next;
            System.out.println("then " + link.value);
        }
    }
}
