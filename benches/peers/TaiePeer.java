import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import pascal.taie.Main;
import pascal.taie.World;
import pascal.taie.analysis.graph.callgraph.CallGraph;
import pascal.taie.ir.stmt.Invoke;
import pascal.taie.language.classes.JMethod;
import pascal.taie.language.type.ArrayType;
import pascal.taie.language.type.Type;

/**
 * Tai-e: `cha|points-to JAR MAIN OUTPUT_PREFIX`. Its statements keep no bytecode offsets, so a site
 * is written as its statement's index.
 */
public final class TaiePeer {
    public static void main(String[] args) throws Exception {
        String prefix = args[3];
        String[] analyses = switch (args[0]) {
            case "cha" -> new String[] {"cg=algorithm:cha-full"};
            case "points-to" -> new String[] {
                "pta=cs:ci;reflection-inference:null;distinguish-string-constants:null", "cg=algorithm:pta"
            };
            default -> throw new IllegalArgumentException("unknown algorithm " + args[0]);
        };
        var options = new ArrayList<>(List.of(
                "--prepend-JVM", "--allow-phantom", "--app-class-path", args[1], "--main-class", args[2],
                "--output-dir", prefix + ".logs"));
        for (String analysis : analyses) {
            options.add("--analysis");
            options.add(analysis);
        }
        Main.main(options.toArray(String[]::new));

        CallGraph<Invoke, JMethod> graph = World.get().getResult("cg");
        GraphReport report = new GraphReport();
        graph.reachableMethods().filter(method -> method.getDeclaringClass().isApplication()).forEach(method -> {
            String caller = name(method);
            report.method(caller);
            for (Invoke site : graph.getCallSitesIn(method)) {
                graph.getCalleesOf(site).forEach(callee -> report.edge(caller, site.getIndex(), name(callee)));
            }
        });
        report.write(prefix, graph.getNumberOfMethods());
    }

    private static String name(JMethod method) {
        String parameters = method.getParamTypes().stream().map(TaiePeer::descriptor).collect(Collectors.joining());
        return method.getDeclaringClass().getName() + "." + method.getName()
                + "(" + parameters + ")" + descriptor(method.getReturnType());
    }

    private static String descriptor(Type type) {
        if (type instanceof ArrayType array) {
            return "[" + descriptor(array.elementType());
        }
        return switch (type.getName()) {
            case "boolean" -> "Z";
            case "long" -> "J";
            case "byte", "char", "double", "float", "int", "short", "void" -> type.getName().substring(0, 1).toUpperCase(Locale.ROOT);
            default -> "L" + type.getName().replace('.', '/') + ";";
        };
    }
}
