import com.ibm.wala.classLoader.BinaryDirectoryTreeModule;
import com.ibm.wala.classLoader.IClass;
import com.ibm.wala.classLoader.IMethod;
import com.ibm.wala.classLoader.Language;
import com.ibm.wala.core.util.config.AnalysisScopeReader;
import com.ibm.wala.ipa.callgraph.AnalysisCacheImpl;
import com.ibm.wala.ipa.callgraph.AnalysisOptions;
import com.ibm.wala.ipa.callgraph.AnalysisScope;
import com.ibm.wala.ipa.callgraph.CGNode;
import com.ibm.wala.ipa.callgraph.CallGraph;
import com.ibm.wala.ipa.callgraph.Entrypoint;
import com.ibm.wala.ipa.callgraph.cha.CHACallGraph;
import com.ibm.wala.ipa.callgraph.impl.Everywhere;
import com.ibm.wala.ipa.callgraph.impl.Util;
import com.ibm.wala.ipa.cha.ClassHierarchyFactory;
import com.ibm.wala.ipa.cha.IClassHierarchy;
import com.ibm.wala.ssa.DefaultIRFactory;
import com.ibm.wala.ssa.SSAOptions;
import com.ibm.wala.types.ClassLoaderReference;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** WALA: `lift` for java.base, or `cha|rta|0-cfa|0-cfa-with-maps JAR MAIN OUTPUT_PREFIX`. */
public final class WalaPeer {
    /** A folder of classes for each module. WALA would look for `jmods`, which a JDK need not have. */
    private static final File MODULES = new File(System.getProperty("unpacked.modules"));

    public static void main(String[] args) throws Exception {
        if (args[0].equals("lift")) {
            lift();
        } else {
            callGraph(args[0], args[1], args[2], args[3]);
        }
    }

    /** Builds each body on all cores and drops it, bypassing WALA's cache. */
    private static void lift() throws Exception {
        AnalysisScope scope = AnalysisScope.createJavaAnalysisScope();
        scope.addToScope(ClassLoaderReference.Primordial, new BinaryDirectoryTreeModule(new File(MODULES, "java.base")));
        List<IClass> classes = new ArrayList<>();
        ClassHierarchyFactory.make(scope).forEach(classes::add);
        DefaultIRFactory factory = new DefaultIRFactory();
        LongAdder bodies = new LongAdder();
        LongAdder statements = new LongAdder();
        classes.parallelStream().forEach(type -> {
            for (IMethod method : type.getDeclaredMethods()) {
                if (!method.isAbstract() && !method.isNative()) {
                    var body = factory.makeIR(method, Everywhere.EVERYWHERE, SSAOptions.defaultOptions());
                    bodies.increment();
                    statements.add(Arrays.stream(body.getInstructions()).filter(Objects::nonNull).count());
                }
            }
        });
        System.out.printf("{\"methods\": %s, \"statements\": %s}%n", bodies, statements);
    }

    /** WALA's default scope, but for where the JDK comes from. */
    private static AnalysisScope scopeOf(String jar) throws Exception {
        AnalysisScope scope = AnalysisScope.createJavaAnalysisScope();
        for (File module : Arrays.stream(MODULES.listFiles()).sorted().toList()) {
            scope.addToScope(ClassLoaderReference.Primordial, new BinaryDirectoryTreeModule(module));
        }
        AnalysisScopeReader reader = AnalysisScopeReader.instance;
        reader.processScopeDefLine(scope, WalaPeer.class.getClassLoader(), "Primordial,Java,jarFile,primordial.jar.model");
        reader.addClassPathToScope(jar, scope, ClassLoaderReference.Application);
        return scope;
    }

    private static void callGraph(String algorithm, String jar, String main, String prefix) throws Exception {
        AnalysisScope scope = scopeOf(jar);
        IClassHierarchy hierarchy = ClassHierarchyFactory.makeWithRoot(scope);
        Iterable<Entrypoint> roots = Util.makeMainEntrypoints(hierarchy, "L" + main.replace('.', '/'));
        AnalysisOptions options = new AnalysisOptions(scope, roots);
        options.setReflectionOptions(AnalysisOptions.ReflectionOptions.NONE);
        AnalysisCacheImpl cache = new AnalysisCacheImpl();
        CallGraph graph = switch (algorithm) {
            case "cha" -> {
                CHACallGraph cha = new CHACallGraph(hierarchy);
                cha.init(roots);
                yield cha;
            }
            case "rta" -> Util.makeRTABuilder(options, cache, hierarchy).makeCallGraph(options, null);
            case "0-cfa" -> Util.makeZeroCFABuilder(Language.JAVA, options, cache, hierarchy)
                    .makeCallGraph(options, null);
            case "0-cfa-with-maps" -> {
                var builder = Util.makeZeroCFABuilder(Language.JAVA, options, cache, hierarchy);
                options.setSelector(new WalaHashMaps(options.getMethodTargetSelector()));
                yield builder.makeCallGraph(options, null);
            }
            default -> throw new IllegalArgumentException("unknown algorithm " + algorithm);
        };

        GraphReport report = new GraphReport();
        for (CGNode node : graph) {
            var loader = node.getMethod().getDeclaringClass().getClassLoader().getReference();
            if (loader.equals(ClassLoaderReference.Application)) {
                String caller = node.getMethod().getSignature();
                report.method(caller);
                node.iterateCallSites().forEachRemaining(site -> {
                    for (CGNode callee : graph.getPossibleTargets(node, site)) {
                        report.edge(caller, site.getProgramCounter(), callee.getMethod().getSignature());
                    }
                });
            }
        }
        report.write(prefix, (int) graph.stream().map(CGNode::getMethod).distinct().count());
    }
}
