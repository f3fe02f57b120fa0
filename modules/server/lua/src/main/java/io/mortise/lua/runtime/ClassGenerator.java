package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Generates a {@link CompiledFunction}. Each instruction becomes a call of the method that {@link Executes} it, with the
 * instruction as a constant. The JVM inlines those calls, which removes the decoding and the dispatch.
 *
 * <p>The class is hidden, so the JVM unloads it when the function is dropped.
 */
final class ClassGenerator {
    /** An instruction takes up to 26 bytes, and the JVM does not compile a method of more than 8,000. */
    static final int MAX_INSTRUCTIONS = 300;

    private static final Map<Integer, Method> METHODS = Stream.of(
                    VariableInstructions.class,
                    TableInstructions.class,
                    OperatorInstructions.class,
                    JumpInstructions.class,
                    FunctionInstructions.class)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(method -> method.isAnnotationPresent(Executes.class))
            .collect(Collectors.toMap(
                    method -> method.getAnnotation(Executes.class).value(), method -> method));

    private static final String SUPERCLASS = Type.getInternalName(CompiledFunction.class);
    private static final String FRAME = Type.getInternalName(LuaFrame.class);

    /** The descriptor of {@code run} and of {@code finishCall}. */
    private static final String ON_FRAME =
            Type.getMethodDescriptor(Type.BOOLEAN_TYPE, Type.getType(Interpreter.class), Type.getType(LuaFrame.class));

    private static final int LUA_PARAMETER = 1;
    private static final int FRAME_PARAMETER = 2;

    private final long[] code;
    private final MethodVisitor run;
    private final Label[] labels;
    private final Label leave = new Label();

    private ClassGenerator(long[] code, MethodVisitor run) {
        this.code = code;
        this.run = run;
        this.labels = Stream.generate(Label::new).limit(code.length).toArray(Label[]::new);
    }

    static CompiledFunction generate(long[] code) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(Opcodes.V17, Opcodes.ACC_FINAL, SUPERCLASS + "$Generated", null, SUPERCLASS, null);
        writeConstructor(writer.visitMethod(0, "<init>", "()V", null, null));
        new ClassGenerator(code, writer.visitMethod(0, "run", ON_FRAME, null, null)).writeRun();
        try {
            Class<?> type = MethodHandles.lookup()
                    .defineHiddenClass(writer.toByteArray(), true)
                    .lookupClass();
            return type.asSubclass(CompiledFunction.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot load a compiled Lua function", e);
        }
    }

    private static void writeConstructor(MethodVisitor constructor) {
        constructor.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, SUPERCLASS, "<init>", "()V", false);
        constructor.visitInsn(Opcodes.RETURN);
        constructor.visitMaxs(0, 0);
    }

    private void writeRun() {
        Label noEntry = new Label();
        int[] entries = IntStream.concat(IntStream.of(0), loopStarts())
                .distinct()
                .sorted()
                .toArray();
        run.visitVarInsn(Opcodes.ALOAD, FRAME_PARAMETER);
        run.visitFieldInsn(Opcodes.GETFIELD, FRAME, "next", "I");
        run.visitLookupSwitchInsn(
                noEntry,
                entries,
                IntStream.of(entries).mapToObj(entry -> labels[entry]).toArray(Label[]::new));
        for (int address = 0; address < code.length; address++) {
            writeInstruction(address);
        }
        writeReturn(leave, true);
        writeReturn(noEntry, false);
        run.visitMaxs(0, 0);
    }

    private IntStream loopStarts() {
        return IntStream.range(0, code.length)
                .filter(address -> isJump(code[address]) && Instruction.c(code[address]) <= address)
                .map(address -> Instruction.c(code[address]));
    }

    private void writeInstruction(int address) {
        long instruction = code[address];
        Method method = methodOf(instruction);
        run.visitLabel(labels[address]);
        run.visitVarInsn(Opcodes.ALOAD, FRAME_PARAMETER);
        run.visitIntInsn(Opcodes.SIPUSH, address + 1);
        run.visitFieldInsn(Opcodes.PUTFIELD, FRAME, "next", "I");
        pushParameters();
        run.visitLdcInsn(instruction);
        String owner = Type.getInternalName(method.getDeclaringClass());
        run.visitMethodInsn(Opcodes.INVOKESTATIC, owner, method.getName(), Type.getMethodDescriptor(method), false);
        int opcode = Instruction.opcode(instruction);
        if (isJump(instruction)) {
            run.visitJumpInsn(Opcodes.IFNE, labels[Instruction.c(instruction)]);
        } else if (opcode == Opcode.CALL) {
            pushParameters();
            run.visitMethodInsn(Opcodes.INVOKESTATIC, SUPERCLASS, "finishCall", ON_FRAME, false);
            run.visitJumpInsn(Opcodes.IFEQ, leave);
        } else if (opcode == Opcode.TAIL_CALL || opcode == Opcode.RETURN) {
            run.visitJumpInsn(Opcodes.GOTO, leave);
        }
    }

    private void pushParameters() {
        run.visitVarInsn(Opcodes.ALOAD, LUA_PARAMETER);
        run.visitVarInsn(Opcodes.ALOAD, FRAME_PARAMETER);
    }

    private void writeReturn(Label label, boolean result) {
        run.visitLabel(label);
        run.visitInsn(result ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
        run.visitInsn(Opcodes.IRETURN);
    }

    private static boolean isJump(long instruction) {
        return methodOf(instruction).getReturnType() == boolean.class;
    }

    private static Method methodOf(long instruction) {
        return requireNonNull(METHODS.get(Instruction.opcode(instruction)));
    }
}
