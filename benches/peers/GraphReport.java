import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/**
 * Collects the application's part of a peer's call graph, in the formats of `quadra callgraph`.
 * The library's part is only counted, so that a peer spends its time on analysis and not on text.
 */
final class GraphReport {
    private final Set<String> applicationMethods = new TreeSet<>();
    private final Set<String> applicationEdges = new TreeSet<>();

    void method(String method) {
        applicationMethods.add(method);
    }

    void edge(String caller, int site, String callee) {
        applicationEdges.add(caller + "\t" + site + "\t" + callee);
    }

    /** Writes PREFIX.methods and PREFIX.edges, and prints the sizes as one JSON object. */
    void write(String prefix, int allMethods) throws IOException {
        Files.write(Path.of(prefix + ".methods"), applicationMethods);
        Files.write(Path.of(prefix + ".edges"), applicationEdges);
        System.out.printf(
                "{\"methods\": %d, \"application_methods\": %d, \"application_edges\": %d}%n",
                allMethods, applicationMethods.size(), applicationEdges.size());
    }
}
