import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;

import java.io.PrintStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An agent that writes each method of the class path to a file when it first runs, as `a.B.run(I)V`. */
public final class ExecutedMethods implements ClassFileTransformer {
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();
    private static PrintStream list;

    public static void premain(String file, Instrumentation instrumentation) throws Exception {
        list = new PrintStream(file, "UTF-8");
        instrumentation.addTransformer(new ExecutedMethods());
    }

    public static void enter(String method) {
        if (SEEN.add(method)) {
            list.println(method);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader != ClassLoader.getSystemClassLoader()) {
            return null;
        }
        ClassTransform announceEach = (type, element) -> {
            if (element instanceof MethodModel method) {
                type.transformMethod(method, announce(name.replace('/', '.') + "." + method.methodName() + method.methodType()));
            } else {
                type.with(element);
            }
        };
        try {
            // The class's own stack maps still fit, and new ones would load other classes.
            ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
            return files.transformClass(files.parse(bytes), announceEach);
        } catch (RuntimeException failure) {
            // The JVM would ignore it, and the list would be short.
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
            throw failure;
        }
    }

    private static MethodTransform announce(String name) {
        return (method, element) -> {
            if (element instanceof CodeModel code) {
                method.withCode(body -> {
                    body.ldc(name).invokestatic(ClassDesc.of("ExecutedMethods"), "enter", MethodTypeDesc.of(CD_void, CD_String));
                    code.forEach(body);
                    code.findAttribute(Attributes.stackMapTable()).ifPresent(body);
                });
            } else {
                method.with(element);
            }
        };
    }
}
