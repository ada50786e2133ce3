import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * In each case an object of a subclass reaches a variable of its superclass with no assignment
 * between the two types. It is then written under one name and read under the other.
 */
public class HiddenAssignments {
    static class Named { int n; int id() { return 1; } }
    static class ByName extends Named {
        static ByName last;
        ByName() { last = this; }
        @Override int id() { return 2; }
    }

    static class Held { int n; int id() { return 1; } }
    static class ByField extends Held { @Override int id() { return 2; } }
    static Held held = new Held();

    static class Given { int n; int id() { return 1; } }
    static class ByConstructor extends Given { @Override int id() { return 2; } }
    static class Keeper {
        final Given given;
        Keeper(Given given) { this.given = given; }
    }

    static class Listed { int n; int id() { return 1; } }
    static class ByList extends Listed { @Override int id() { return 2; } }

    static class Copied { int n; int id() { return 1; } }
    static class ByCopy extends Copied { @Override int id() { return 2; } }

    static class Self {
        static Self last;
        int n;
        void publish() { last = this; }
        int id() { return 1; }
    }
    static class ByThis extends Self { @Override int id() { return 2; } }

    static class Super {
        static Super last;
        int n;
        void publish() { last = this; }
        int id() { return 1; }
    }
    static class BySuper extends Super {
        @Override void publish() { super.publish(); }
        @Override int id() { return 2; }
    }

    static int named(Named a, ByName b) { a.n = 1; b.n = 20; return a.n + a.id(); }
    static int held(ByField b) { held.n = 1; b.n = 20; return held.n + held.id(); }
    static int given(Keeper a, ByConstructor b) { a.given.n = 1; b.n = 20; return a.given.n + a.given.id(); }
    static int listed(Listed a, ByList b) { a.n = 1; b.n = 20; return a.n + a.id(); }
    static int copied(Copied[] a, ByCopy b) { a[0].n = 1; b.n = 20; return a[0].n + a[0].id(); }
    static int self(ByThis b) { Self.last.n = 1; b.n = 20; return Self.last.n + Self.last.id(); }
    static int bySuper(BySuper b) { Super.last.n = 1; b.n = 20; return Super.last.n + Super.last.id(); }

    public static void main(String[] args) throws Exception {
        String name = HiddenAssignments.class.getName() + "$By" + "Name".substring(args.length);
        Named named = (Named) Class.forName(name).getDeclaredConstructor().newInstance();
        System.out.println(named(named, ByName.last) + " " + named(new Named(), ByName.last));

        ByField byField = new ByField();
        Field field = HiddenAssignments.class.getDeclaredField("held");
        field.set(null, byField);
        System.out.println(held(byField));

        ByConstructor argument = new ByConstructor();
        Keeper keeper = Keeper.class.getDeclaredConstructor(Given.class).newInstance(argument);
        System.out.println(given(keeper, argument) + " " + given(new Keeper(new Given()), argument));

        List<Listed> list = new ArrayList<>();
        ByList element = new ByList();
        list.add(element);
        System.out.println(listed(list.get(0), element));

        ByCopy[] from = {new ByCopy()};
        Copied[] to = {new Copied()};
        System.arraycopy(from, 0, to, 0, 1);
        System.out.println(copied(to, from[0]));

        ByThis byThis = new ByThis();
        byThis.publish();
        BySuper bySuper = new BySuper();
        bySuper.publish();
        System.out.println(self(byThis) + " " + bySuper(bySuper));
    }
}
