package io.waypost.boot;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.hooks.weaving.WovenClass;

/**
 * Karaf 4.4 keeps the logged-in user in an access control context, which Java has not carried since version 24. As
 * Karaf's classes load, this points their calls to set and get that user at {@link Subjects}. Karaf's own code still
 * decides who may do what. A call that is not redirected throws or finds no user, so it never grants anything.
 */
public final class SubjectWeaver implements BundleActivator, WeavingHook {

    private static final Set<String> REDIRECTED =
            Set.of("javax/security/auth/Subject.getSubject", "org/apache/karaf/util/jaas/JaasHelper.doAs");
    private static final ClassDesc SUBJECTS = ClassDesc.of(Subjects.class.getName());

    @Override
    public void start(BundleContext framework) {
        framework.registerService(WeavingHook.class, this, null);
    }

    @Override
    public void stop(BundleContext framework) {}

    @Override
    public void weave(WovenClass woven) {
        String bundle = Objects.toString(woven.getBundleWiring().getBundle().getSymbolicName());
        if (!bundle.startsWith("org.apache.karaf.")) {
            return;
        }
        // A redirected call keeps its shape, so the stack maps that the class came with still hold.
        ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
        ClassModel model = files.parse(woven.getBytes());
        if (StreamSupport.stream(model.constantPool().spliterator(), false).anyMatch(SubjectWeaver::isRedirected)) {
            woven.setBytes(files.transformClass(model, ClassTransform.transformingMethods(SubjectWeaver::redirect)));
        }
    }

    private static boolean isRedirected(PoolEntry entry) {
        return entry instanceof MethodRefEntry method
                && REDIRECTED.contains(
                        method.owner().asInternalName() + "." + method.name().stringValue());
    }

    private static void redirect(MethodBuilder method, MethodElement element) {
        if (element instanceof CodeModel body) {
            method.withCode(code -> {
                body.forEach(step -> redirect(code, step));
                body.findAttribute(Attributes.stackMapTable()).ifPresent(code::with);
            });
        } else {
            method.with(element);
        }
    }

    private static void redirect(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call && isRedirected(call.method())) {
            code.invokestatic(SUBJECTS, call.name().stringValue(), call.typeSymbol());
        } else {
            code.with(element);
        }
    }
}
