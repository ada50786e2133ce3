import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import soot.Body;
import soot.PackManager;
import soot.Scene;
import soot.SootClass;
import soot.SootMethod;
import soot.Unit;
import soot.options.Options;
import soot.toolkits.graph.ExceptionalUnitGraph;
import soot.toolkits.scalar.SimpleLiveLocals;
import soot.toolkits.scalar.SimpleLocalDefs;
import soot.util.backend.ASMBackendUtils;

/**
 * Soot: `lift|liveness|reaching-defs` for java.base, or `cha|rta|spark JAR MAIN OUTPUT_PREFIX`. Its
 * statements keep no bytecode offsets, so a site is written as its statement's index.
 */
public final class SootPeer {
    public static void main(String[] args) throws Exception {
        Options.v().set_allow_phantom_refs(true);
        Options.v().set_output_format(Options.output_format_none);
        Options.v().set_src_prec(Options.src_prec_only_class);
        switch (args[0]) {
            case "lift" -> eachBody(body -> {});
            case "liveness" -> eachBody(body -> new SimpleLiveLocals(new ExceptionalUnitGraph(body)));
            case "reaching-defs" -> eachBody(body -> new SimpleLocalDefs(new ExceptionalUnitGraph(body)));
            default -> callGraph(args[0], args[1], args[2], args[3]);
        }
    }

    /** Builds each body of java.base on all cores, analyses it and drops it. */
    private static void eachBody(Consumer<Body> analysis) throws Exception {
        Options.v().set_soot_classpath("VIRTUAL_FS_FOR_JDK");
        List<String> names = javaBaseClasses();
        names.forEach(name -> Scene.v().addBasicClass(name, SootClass.BODIES));
        Scene.v().loadNecessaryClasses();
        Scene.v().getOrMakeFastHierarchy();
        List<SootMethod> methods = new ArrayList<>();
        names.forEach(name -> methods.addAll(Scene.v().getSootClass(name).getMethods()));
        LongAdder bodies = new LongAdder();
        LongAdder statements = new LongAdder();
        methods.parallelStream().filter(SootMethod::isConcrete).forEach(method -> {
            Body body = method.retrieveActiveBody();
            analysis.accept(body);
            bodies.increment();
            statements.add(body.getUnits().size());
            method.releaseActiveBody();
        });
        System.out.printf("{\"methods\": %s, \"statements\": %s}%n", bodies, statements);
    }

    private static List<String> javaBaseClasses() throws Exception {
        Path module = Path.of(URI.create("jrt:/java.base"));
        try (Stream<Path> files = Files.walk(module)) {
            return files.map(file -> module.relativize(file).toString())
                    .filter(name -> name.endsWith(".class") && !name.equals("module-info.class"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .toList();
        }
    }

    private static void callGraph(String algorithm, String jar, String main, String prefix) throws Exception {
        Options options = Options.v();
        options.set_whole_program(true);
        // Without this, Soot leaves the JDK's packages out.
        options.set_include_all(true);
        options.set_soot_classpath("VIRTUAL_FS_FOR_JDK" + File.pathSeparator + jar);
        options.set_process_dir(List.of(jar));
        options.set_main_class(main);
        options.setPhaseOption("cg", "types-for-invoke:false");
        switch (algorithm) {
            case "cha" -> options.setPhaseOption("cg.cha", "enabled:true");
            case "spark" -> options.setPhaseOption("cg.spark", "enabled:true");
            case "rta" -> options.setPhaseOption("cg.spark", "enabled:true,rta:true,on-fly-cg:false");
            default -> throw new IllegalArgumentException("unknown algorithm " + algorithm);
        }
        Scene.v().loadNecessaryClasses();
        PackManager.v().getPack("cg").apply();

        GraphReport report = new GraphReport();
        Scene.v().getReachableMethods().listener().forEachRemaining(reached -> {
            SootMethod method = reached.method();
            if (method.getDeclaringClass().isApplicationClass()) {
                String caller = name(method);
                report.method(caller);
                List<Unit> statements = method.hasActiveBody() ? List.copyOf(method.getActiveBody().getUnits()) : List.of();
                Scene.v().getCallGraph().edgesOutOf(method).forEachRemaining(edge -> {
                    if (edge.isExplicit()) {
                        report.edge(caller, statements.indexOf(edge.srcUnit()), name(edge.tgt()));
                    }
                });
            }
        });
        report.write(prefix, Scene.v().getReachableMethods().size());
    }

    private static String name(SootMethod method) {
        return method.getDeclaringClass().getName() + "." + method.getName()
                + ASMBackendUtils.toTypeDesc(method.makeRef());
    }
}
