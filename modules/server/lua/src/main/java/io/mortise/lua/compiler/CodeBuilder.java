package io.mortise.lua.compiler;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.bytecode.Origin;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.Prototype;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.SyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Collects the instructions and constants of one function, and hands out its registers. Those are used as a stack: the
 * variables in scope come first, and the temporary values follow.
 */
final class CodeBuilder {
    private static final Origin[] NO_ORIGINS = {};

    private final String chunkName;
    private final Function<String, LuaString> strings;
    private final List<@Nullable Object> constants = new ArrayList<>();
    private final Map<@Nullable Object, Integer> constantIndexes = new HashMap<>();
    private final List<Prototype> functions = new ArrayList<>();
    private long[] code = new long[16];
    private int[] lines = new int[16];
    private @Nullable Origin[][] origins = new Origin[16][];
    private int size;
    private int line = 1;
    private int lastJumpTarget;
    private int top;
    private int registerCount;

    /** The function gives the string for a literal or a name. */
    CodeBuilder(String chunkName, Function<String, LuaString> strings) {
        this.chunkName = chunkName;
        this.strings = strings;
    }

    /** The first free register. */
    int top() {
        return top;
    }

    /** Frees the registers from that one on, or takes those before it. */
    void setTop(int register) {
        if (register >= Instruction.MAX_REGISTERS) {
            throw new SyntaxException(chunkName, line, "function or expression too complex");
        }
        top = register;
        registerCount = Math.max(registerCount, top);
    }

    int reserve() {
        setTop(top + 1);
        return top - 1;
    }

    /** Adds an instruction that cannot fail, and returns its address. */
    int emit(int opcode, int a, int b, int c) {
        return emit(Instruction.of(opcode, a, b, c), line, NO_ORIGINS);
    }

    /** Adds an instruction with what its errors report: the line, and the origin of each operand. */
    int emit(long instruction, int errorLine, @Nullable Origin... operands) {
        if (size == code.length) {
            code = Arrays.copyOf(code, 2 * size);
            lines = Arrays.copyOf(lines, 2 * size);
            origins = Arrays.copyOf(origins, 2 * size);
        }
        line = errorLine;
        code[size] = instruction;
        lines[size] = errorLine;
        origins[size] = operands.length == 0 ? NO_ORIGINS : operands;
        return size++;
    }

    /** Has the last instruction write its result to another register, or adds a move if that is not possible. */
    void moveResult(int from, int to) {
        long last = code[size - 1];
        if (lastJumpTarget < size && Opcode.setsOnlyA(Instruction.opcode(last)) && Instruction.a(last) == from) {
            code[size - 1] = Instruction.withA(last, to);
        } else {
            emit(Opcode.MOVE, to, from, 0);
        }
    }

    /** The address of the next instruction, as the target of a jump. */
    int label() {
        lastJumpTarget = size;
        return size;
    }

    /** Adds a jump forward, whose target {@link #jumpHere} sets later. */
    int jump() {
        return emit(Opcode.JUMP, 0, 0, 0);
    }

    /** Like {@link #jump}, for a jump that is taken if the truth of the register's value equals the sense. */
    int jumpIf(int register, boolean sense) {
        return emit(Instruction.withSense(Instruction.of(Opcode.TEST, register, 0, 0), sense), line);
    }

    void jumpHere(int jump) {
        code[jump] = Instruction.withC(code[jump], label());
    }

    void jumpHere(List<Integer> jumps) {
        jumps.forEach(this::jumpHere);
    }

    /** The index of a constant of the syntax tree. As in C Lua, 0 and -0 are one constant, with the sign of the first. */
    int constant(@Nullable Object value) {
        Object key = value instanceof Double number ? (Object) (number + 0.0) : value;
        Integer known = constantIndexes.putIfAbsent(key, constants.size());
        if (known != null) {
            return known;
        }
        constants.add(value instanceof String text ? strings.apply(text) : value);
        return constants.size() - 1;
    }

    int addFunction(Prototype function) {
        functions.add(function);
        return functions.size() - 1;
    }

    Prototype build(FunctionBody function, int[] captures) {
        return new Prototype(
                Arrays.copyOf(code, size),
                constants,
                functions,
                captures,
                new Prototype.Signature(function.parameters().size(), function.isVararg(), registerCount),
                new Prototype.DebugInfo(chunkName, Arrays.copyOf(lines, size), Arrays.copyOf(origins, size)));
    }
}
