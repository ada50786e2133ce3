// resource: META-INF/services/Services$Greeter Services$English
// resource: META-INF/services/Services$Greeter Services$French # a comment
// resource: settings/app.properties colour = blue
import java.io.InputStream;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.ServiceLoader;

/** Service providers and resources on the class path. */
public class Services {
    public interface Greeter {
        String greet();
    }

    public static class English implements Greeter {
        public String greet() {
            return "hello";
        }
    }

    public static class French implements Greeter {
        public String greet() {
            return "bonjour";
        }
    }

    public static void main(String[] args) throws Exception {
        for (Greeter greeter : ServiceLoader.load(Greeter.class)) {
            System.out.println(greeter.greet());
        }
        Properties properties = new Properties();
        try (InputStream in = Services.class.getResourceAsStream("/settings/app.properties")) {
            properties.load(in);
        }
        System.out.println(properties + " " + ResourceBundle.getBundle("settings.app").getString("colour"));
        System.out.println(Services.class.getResource("Services.class").getProtocol() + " " + Services.class.getResource("absent"));
    }
}
