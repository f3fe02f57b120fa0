package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** Runs Lua functions: as a {@link CompiledFunction} where there is one, and otherwise one instruction at a time. */
public final class Dispatcher {
    /** A run's first uses of functions do not count. Short scripts spend their time in builtins, and compiling gains them nothing. */
    private static final int UNCOUNTED_USES = 100;

    private Dispatcher() {}

    /** The account belongs to the interpreter until that is closed. */
    public static Interpreter newInterpreter(
            Host host, MemoryAccount memory, LuaTable globals, LuaTable stringMetatable) {
        return new Interpreter(host, memory, globals, stringMetatable) {
            @Override
            void runFramesAbove(@Nullable Frame bottom) {
                Dispatcher.run(this, stack, bottom);
            }
        };
    }

    /** Runs the frames above the given one until they have returned, or until the coroutine yields. */
    static void run(Interpreter lua, CallStack stack, @Nullable Frame bottom) {
        while (stack.frame != bottom && stack.frame instanceof LuaFrame frame) {
            CompiledFunction compiled = countUse(lua, frame.prototype);
            if (compiled == null || !compiled.run(lua, frame)) {
                interpret(lua, frame);
            }
        }
    }

    /** Counts a call or a turn of a loop, and returns the function's JVM class if it has one by now. */
    private static @Nullable CompiledFunction countUse(Interpreter lua, Prototype prototype) {
        if (prototype.compiled == null
                && prototype.code.length <= ClassGenerator.MAX_INSTRUCTIONS
                && ++lua.uses >= Math.min(UNCOUNTED_USES, lua.usesBeforeCompiling)
                && ++prototype.uses >= lua.usesBeforeCompiling) {
            prototype.compiled = ClassGenerator.generate(prototype.code);
        }
        return (CompiledFunction) prototype.compiled;
    }

    /** Runs the frame until another one is on top, or until it can go on in compiled code. */
    private static void interpret(Interpreter lua, LuaFrame frame) {
        long[] code = frame.prototype.code;
        int next = frame.next;
        while (true) {
            long instruction = code[next++];
            frame.next = next;
            boolean jumps = false;
            switch (Instruction.opcode(instruction)) {
                case Opcode.MOVE -> VariableInstructions.move(lua, frame, instruction);
                case Opcode.CONSTANT -> VariableInstructions.constant(lua, frame, instruction);
                case Opcode.GET_UPVALUE -> VariableInstructions.getUpvalue(lua, frame, instruction);
                case Opcode.GET_CELL -> VariableInstructions.getCell(lua, frame, instruction);
                case Opcode.GET_UPVALUE_CELL -> VariableInstructions.getUpvalueCell(lua, frame, instruction);
                case Opcode.SET_CELL -> VariableInstructions.setCell(lua, frame, instruction);
                case Opcode.SET_UPVALUE_CELL -> VariableInstructions.setUpvalueCell(lua, frame, instruction);
                case Opcode.NEW_CELL -> VariableInstructions.newCell(lua, frame, instruction);
                case Opcode.GET_GLOBAL -> VariableInstructions.getGlobal(lua, frame, instruction);
                case Opcode.SET_GLOBAL -> VariableInstructions.setGlobal(lua, frame, instruction);
                case Opcode.NEW_TABLE -> TableInstructions.newTable(lua, frame, instruction);
                case Opcode.GET_FIELD -> TableInstructions.getField(lua, frame, instruction);
                case Opcode.GET_ELEMENT -> TableInstructions.getElement(lua, frame, instruction);
                case Opcode.GET_INDEX -> TableInstructions.getIndex(lua, frame, instruction);
                case Opcode.GET_METHOD -> TableInstructions.getMethod(lua, frame, instruction);
                case Opcode.SET_FIELD -> TableInstructions.setField(lua, frame, instruction);
                case Opcode.SET_INDEX -> TableInstructions.setIndex(lua, frame, instruction);
                case Opcode.SET_LIST -> TableInstructions.setList(lua, frame, instruction);
                case Opcode.LENGTH -> TableInstructions.length(lua, frame, instruction);
                case Opcode.ADD -> OperatorInstructions.add(lua, frame, instruction);
                case Opcode.SUBTRACT -> OperatorInstructions.subtract(lua, frame, instruction);
                case Opcode.MULTIPLY -> OperatorInstructions.multiply(lua, frame, instruction);
                case Opcode.DIVIDE -> OperatorInstructions.divide(lua, frame, instruction);
                case Opcode.MODULO -> OperatorInstructions.modulo(lua, frame, instruction);
                case Opcode.POWER -> OperatorInstructions.power(lua, frame, instruction);
                case Opcode.ADD_CONSTANT -> OperatorInstructions.addConstant(lua, frame, instruction);
                case Opcode.SUBTRACT_CONSTANT -> OperatorInstructions.subtractConstant(lua, frame, instruction);
                case Opcode.MULTIPLY_CONSTANT -> OperatorInstructions.multiplyConstant(lua, frame, instruction);
                case Opcode.DIVIDE_CONSTANT -> OperatorInstructions.divideConstant(lua, frame, instruction);
                case Opcode.MODULO_CONSTANT -> OperatorInstructions.moduloConstant(lua, frame, instruction);
                case Opcode.POWER_CONSTANT -> OperatorInstructions.powerConstant(lua, frame, instruction);
                case Opcode.NEGATE -> OperatorInstructions.negate(lua, frame, instruction);
                case Opcode.NOT -> OperatorInstructions.not(lua, frame, instruction);
                case Opcode.CONCAT -> OperatorInstructions.concat(lua, frame, instruction);
                case Opcode.TEST -> jumps = JumpInstructions.test(lua, frame, instruction);
                case Opcode.EQUAL -> jumps = JumpInstructions.equal(lua, frame, instruction);
                case Opcode.LESS -> jumps = JumpInstructions.less(lua, frame, instruction);
                case Opcode.LESS_EQUAL -> jumps = JumpInstructions.lessEqual(lua, frame, instruction);
                case Opcode.EQUAL_CONSTANT -> jumps = JumpInstructions.equalConstant(lua, frame, instruction);
                case Opcode.LESS_CONSTANT -> jumps = JumpInstructions.lessConstant(lua, frame, instruction);
                case Opcode.LESS_EQUAL_CONSTANT -> jumps = JumpInstructions.lessEqualConstant(lua, frame, instruction);
                case Opcode.GREATER_CONSTANT -> jumps = JumpInstructions.greaterConstant(lua, frame, instruction);
                case Opcode.GREATER_EQUAL_CONSTANT ->
                    jumps = JumpInstructions.greaterEqualConstant(lua, frame, instruction);
                case Opcode.JUMP -> jumps = JumpInstructions.jump(lua, frame, instruction);
                case Opcode.LOOP -> jumps = JumpInstructions.loop(lua, frame, instruction);
                case Opcode.FOR_PREPARE -> jumps = JumpInstructions.forPrepare(lua, frame, instruction);
                case Opcode.FOR_LOOP -> jumps = JumpInstructions.forLoop(lua, frame, instruction);
                case Opcode.ITERATE -> jumps = JumpInstructions.iterate(lua, frame, instruction);
                case Opcode.CLOSURE -> FunctionInstructions.closure(lua, frame, instruction);
                case Opcode.CALL -> {
                    FunctionInstructions.call(lua, frame, instruction);
                    if (frame.stack.frame != frame) {
                        return;
                    }
                }
                case Opcode.TAIL_CALL -> {
                    FunctionInstructions.tailCall(lua, frame, instruction);
                    if (frame.stack.frame != frame) {
                        return;
                    }
                }
                case Opcode.RETURN -> {
                    FunctionInstructions.returnValues(lua, frame, instruction);
                    return;
                }
                case Opcode.VARARGS -> FunctionInstructions.varargs(lua, frame, instruction);
                case Opcode.VARARGS_TABLE -> FunctionInstructions.varargsTable(lua, frame, instruction);
                default -> throw new IllegalStateException("Unknown opcode " + Instruction.opcode(instruction));
            }
            if (jumps) {
                int target = Instruction.c(instruction);
                if (target < next && countUse(lua, frame.prototype) != null) {
                    frame.next = target;
                    return;
                }
                next = target;
            }
        }
    }
}
