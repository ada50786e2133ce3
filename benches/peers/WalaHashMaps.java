import com.ibm.wala.classLoader.CallSiteReference;
import com.ibm.wala.classLoader.IClass;
import com.ibm.wala.classLoader.IMethod;
import com.ibm.wala.classLoader.Language;
import com.ibm.wala.ipa.callgraph.CGNode;
import com.ibm.wala.ipa.callgraph.MethodTargetSelector;
import com.ibm.wala.ipa.summaries.MethodSummary;
import com.ibm.wala.ipa.summaries.SummarizedMethod;
import com.ibm.wala.ssa.SSAInstructionFactory;
import com.ibm.wala.types.TypeReference;
import java.util.HashMap;
import java.util.Map;

/**
 * Shows WALA what a ConcurrentHashMap holds. The map reaches its table through Unsafe, which WALA
 * does not follow, so it takes every such map to be empty and loses the calls on their contents.
 */
final class WalaHashMaps implements MethodTargetSelector {
    private static final int TABLE = 1;
    private static final int INDEX = 2;

    private final MethodTargetSelector others;
    private final Map<IMethod, IMethod> replacements = new HashMap<>();

    WalaHashMaps(MethodTargetSelector others) {
        this.others = others;
    }

    @Override
    public IMethod getCalleeTarget(CGNode caller, CallSiteReference site, IClass receiver) {
        IMethod target = others.getCalleeTarget(caller, site, receiver);
        return target == null ? null : replacements.computeIfAbsent(target, WalaHashMaps::replace);
    }

    /** The three accessors of the table become plain array accesses. */
    private static IMethod replace(IMethod method) {
        if (!method.getSignature().matches("java\\.util\\.concurrent\\.ConcurrentHashMap\\.(t|setT|casT)abAt\\(.*")) {
            return method;
        }
        SSAInstructionFactory make = Language.JAVA.instructionFactory();
        MethodSummary summary = new MethodSummary(method.getReference());
        summary.setStatic(true);
        int last = method.getNumberOfParameters();
        if (last == INDEX) {
            summary.addStatement(make.ArrayLoadInstruction(0, last + 1, TABLE, INDEX, TypeReference.JavaLangObject));
            summary.addStatement(make.ReturnInstruction(1, last + 1, false));
        } else {
            summary.addStatement(make.ArrayStoreInstruction(0, TABLE, INDEX, last, TypeReference.JavaLangObject));
        }
        return new SummarizedMethod(method.getReference(), summary, method.getDeclaringClass());
    }
}
