import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Annotations on each kind of element, with defaults and inheritance. */
public class Annotations {
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "none";

        long[] sizes() default {1, 2};

        double weight() default 0.5;

        Class<?> type() default void.class;

        ElementType kind() default ElementType.TYPE;

        Deprecated nested() default @Deprecated(since = "1");
    }

    @interface Invisible {}

    @Invisible
    @Tag(value = "class", sizes = 1L << 40, type = String[].class)
    static class Parent {
        @Tag int field;

        @Tag(kind = ElementType.METHOD, weight = -1)
        void method(int plain, @Tag("parameter") int tagged) {}
    }

    static class Child extends Parent {}

    static void show(Tag tag) {
        System.out.println(tag.value() + " " + Arrays.toString(tag.sizes()) + " " + tag.weight() + " " + tag.type()
                + " " + tag.kind() + " " + tag.nested().since());
    }

    public static void main(String[] args) throws Exception {
        Method method = Parent.class.getDeclaredMethod("method", int.class, int.class);
        show(Child.class.getAnnotation(Tag.class));
        show(Parent.class.getDeclaredField("field").getAnnotation(Tag.class));
        show(method.getAnnotation(Tag.class));
        show((Tag) method.getParameterAnnotations()[1][0]);
        System.out.println(Parent.class.getAnnotations().length + " " + Child.class.getDeclaredAnnotations().length);
        System.out.println(Runnable.class.getAnnotations()[0]);
    }
}
