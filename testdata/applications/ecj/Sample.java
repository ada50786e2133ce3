import java.util.List;
import java.util.stream.Collectors;

/** Input for the Eclipse compiler. */
public class Sample {
    enum Size { SMALL, LARGE }

    public static void main(String[] args) {
        List<Size> sizes = java.util.Arrays.stream(args)
                .map(word -> word.length() < 4 ? Size.SMALL : Size.LARGE)
                .collect(Collectors.toList());
        System.out.println("sizes: " + sizes);
    }
}
