package io.mortise.lua.runtime;

import static io.mortise.lua.bytecode.Instruction.b;
import static io.mortise.lua.bytecode.Instruction.c;
import static io.mortise.lua.bytecode.Instruction.sense;
import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.syntax.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Runs the common cases of the simple instructions: those that need no call, no allocation and no error. So the JIT
 * compiler can keep the whole state of the loop in the processor's registers. A case that has done its instruction goes
 * on with {@code continue}. One that falls out of the switch leaves the instruction to the {@link Dispatcher}.
 */
final class FastLoop {
    private FastLoop() {}

    /** Runs instructions of the frame, and returns the first one that it cannot run. */
    static long run(Interpreter lua, CallStack stack, LuaFrame frame) {
        long[] code = frame.prototype.code;
        double[] constants = frame.prototype.numbers;
        double[] numbers = stack.numbers;
        @Nullable Object[] references = stack.references;
        int base = frame.base;
        int next = frame.next;
        while (true) {
            long instruction = code[next++];
            int a = base + Instruction.a(instruction);
            switch (Instruction.opcode(instruction)) {
                case Opcode.MOVE -> {
                    int b = base + b(instruction);
                    double number = numbers[b];
                    numbers[a] = number;
                    if (isNaN(number)) {
                        references[a] = references[b];
                    }
                    continue;
                }
                case Opcode.CONSTANT -> {
                    double number = constants[c(instruction)];
                    numbers[a] = number;
                    if (isNaN(number)) {
                        references[a] = frame.prototype.constants[c(instruction)];
                    }
                    continue;
                }
                case Opcode.GET_UPVALUE -> {
                    stack.set(a, frame.closure.upvalues[b(instruction)]);
                    continue;
                }
                case Opcode.GET_ELEMENT -> {
                    if (getItem(stack, base + b(instruction), c(instruction), a)) {
                        continue;
                    }
                }
                case Opcode.GET_INDEX -> {
                    double key = numbers[base + c(instruction)];
                    if ((int) key == key && getItem(stack, base + b(instruction), (int) key, a)) {
                        continue;
                    }
                }
                case Opcode.SET_INDEX -> {
                    double key = numbers[base + c(instruction)];
                    if ((int) key == key && setItem(stack, base + b(instruction), (int) key, a)) {
                        continue;
                    }
                }
                case Opcode.GET_FIELD -> {
                    int b = base + b(instruction);
                    if (isNaN(numbers[b]) && references[b] instanceof LuaTable table) {
                        Cell entry = table.findIdentical(frame.prototype.constants[c(instruction)]);
                        if (entry != null && !entry.isNil()) {
                            double number = entry.number;
                            numbers[a] = number;
                            if (isNaN(number)) {
                                references[a] = entry.reference;
                            }
                            continue;
                        }
                    }
                }
                case Opcode.SET_FIELD -> {
                    int b = base + b(instruction);
                    if (isNaN(numbers[b]) && references[b] instanceof LuaTable table && !table.readOnly) {
                        Cell entry = table.findIdentical(frame.prototype.constants[c(instruction)]);
                        if (entry != null && !isNaN(entry.number) && !isNaN(numbers[a])) {
                            entry.number = numbers[a];
                            continue;
                        }
                    }
                }
                case Opcode.ADD -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] + numbers[base + c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.SUBTRACT -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] - numbers[base + c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.MULTIPLY -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] * numbers[base + c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.DIVIDE -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] / numbers[base + c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.MODULO -> {
                    if (setIfNumber(
                            numbers,
                            a,
                            Operator.modulo(numbers[base + b(instruction)], numbers[base + c(instruction)]))) {
                        continue;
                    }
                }
                case Opcode.ADD_CONSTANT -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] + constants[c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.SUBTRACT_CONSTANT -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] - constants[c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.MULTIPLY_CONSTANT -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] * constants[c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.DIVIDE_CONSTANT -> {
                    if (setIfNumber(numbers, a, numbers[base + b(instruction)] / constants[c(instruction)])) {
                        continue;
                    }
                }
                case Opcode.MODULO_CONSTANT -> {
                    if (setIfNumber(
                            numbers, a, Operator.modulo(numbers[base + b(instruction)], constants[c(instruction)]))) {
                        continue;
                    }
                }
                case Opcode.NEGATE -> {
                    if (setIfNumber(numbers, a, -numbers[base + b(instruction)])) {
                        continue;
                    }
                }
                case Opcode.EQUAL -> {
                    double left = numbers[a];
                    double right = numbers[base + b(instruction)];
                    if (!isNaN(left) && !isNaN(right)) {
                        if ((left == right) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.LESS -> {
                    double left = numbers[a];
                    double right = numbers[base + b(instruction)];
                    if (!isNaN(left) && !isNaN(right)) {
                        if ((left < right) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.LESS_EQUAL -> {
                    double left = numbers[a];
                    double right = numbers[base + b(instruction)];
                    if (!isNaN(left) && !isNaN(right)) {
                        if ((left <= right) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.EQUAL_CONSTANT -> {
                    if (!isNaN(numbers[a])) {
                        if ((numbers[a] == constants[b(instruction)]) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.LESS_CONSTANT -> {
                    if (!isNaN(numbers[a])) {
                        if ((numbers[a] < constants[b(instruction)]) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.LESS_EQUAL_CONSTANT -> {
                    if (!isNaN(numbers[a])) {
                        if ((numbers[a] <= constants[b(instruction)]) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.GREATER_CONSTANT -> {
                    if (!isNaN(numbers[a])) {
                        if ((numbers[a] > constants[b(instruction)]) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.GREATER_EQUAL_CONSTANT -> {
                    if (!isNaN(numbers[a])) {
                        if ((numbers[a] >= constants[b(instruction)]) == sense(instruction)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                case Opcode.TEST -> {
                    if ((!isNaN(numbers[a]) || Values.isTrue(references[a])) == sense(instruction)) {
                        next = c(instruction);
                    }
                    continue;
                }
                case Opcode.JUMP -> {
                    next = c(instruction);
                    continue;
                }
                case Opcode.LOOP -> {
                    if (--lua.workUntilPoll > 0) {
                        next = c(instruction);
                        continue;
                    }
                }
                case Opcode.FOR_LOOP -> {
                    if (--lua.workUntilPoll > 0) {
                        if (stepFor(numbers, a)) {
                            next = c(instruction);
                        }
                        continue;
                    }
                }
                default -> {}
            }
            frame.next = next;
            return instruction;
        }
    }

    /** Takes a step of the numeric {@code for} loop whose state starts in the slot, and tells whether the loop goes on. */
    static boolean stepFor(double[] numbers, int state) {
        double step = numbers[state + 2];
        double count = numbers[state] + step;
        if (step > 0 ? count <= numbers[state + 1] : count >= numbers[state + 1]) {
            numbers[state] = count;
            numbers[state + 3] = count;
            return true;
        }
        return false;
    }

    private static boolean setIfNumber(double[] numbers, int slot, double result) {
        if (isNaN(result)) {
            return false;
        }
        numbers[slot] = result;
        return true;
    }

    private static boolean getItem(CallStack stack, int container, int index, int target) {
        if (!(isNaN(stack.numbers[container]) && stack.references[container] instanceof LuaTable table) || index < 1) {
            return false;
        }
        if (index <= table.numbers.length && setIfNumber(stack.numbers, target, table.numbers[index - 1])) {
            return true;
        }
        if (index > table.references.length || table.references[index - 1] == null) {
            return false;
        }
        stack.numbers[target] = NaN;
        stack.references[target] = table.references[index - 1];
        return true;
    }

    private static boolean setItem(CallStack stack, int container, int index, int source) {
        if (!(isNaN(stack.numbers[container]) && stack.references[container] instanceof LuaTable table)
                || index < 1
                || index > table.arraySize
                || table.metatable != null
                || table.readOnly) {
            return false;
        }
        double number = stack.numbers[source];
        if (index <= table.numbers.length) {
            table.numbers[index - 1] = number;
        } else if (!isNaN(number)) {
            return false;
        }
        if (isNaN(number)) {
            table.references[index - 1] = stack.references[source];
        } else if (table.references[index - 1] != null) {
            table.references[index - 1] = null;
        }
        return true;
    }
}
