import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;

/** A proxy is a second implementation of an interface that seems to have one. */
public class Proxies {
    public interface Calculator {
        long add(int a, long b);

        default long twice(int a) {
            return add(a, a);
        }
    }

    static class Plain implements Calculator {
        public long add(int a, long b) {
            return a + b;
        }
    }

    public static void main(String[] args) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            System.out.println(method.getName() + " " + Arrays.toString(arguments));
            return switch (method.getName()) {
                case "add" -> 100 + (Long) method.invoke(new Plain(), arguments);
                case "twice" -> InvocationHandler.invokeDefault(proxy, method, arguments);
                case "toString" -> "a proxy";
                default -> throw new IOException("checked");
            };
        };
        Class<?>[] interfaces = {Calculator.class, Runnable.class};
        Object proxy = Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, handler);
        for (Calculator calculator : new Calculator[] {new Plain(), (Calculator) proxy}) {
            System.out.println(calculator.add(1, 2) + " " + calculator.twice(4));
        }
        System.out.println(proxy.toString() + " " + Proxy.isProxyClass(proxy.getClass()));
        try {
            ((Runnable) proxy).run();
        } catch (UndeclaredThrowableException e) {
            System.out.println(e.getCause());
        }
    }
}
