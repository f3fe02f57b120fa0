package io.mortise.lua.bytecode;

/**
 * The opcodes. {@code R[x]} is a register, {@code K[x]} a constant and {@code U[x]} an upvalue.
 *
 * <p>A closure holds a copy of each variable that never changes. A variable that it shares with others lives in a
 * <em>cell</em>, and both the register and the upvalue hold that cell.
 */
public final class Opcode {
    // These set R[A], and no other register.

    /** {@code R[A] = R[B]} */
    public static final int MOVE = 0;
    /** {@code R[A] = K[C]} */
    public static final int CONSTANT = 1;
    /** {@code R[A] = U[B]} */
    public static final int GET_UPVALUE = 2;
    /** {@code R[A]} = the value in the cell {@code R[B]} */
    public static final int GET_CELL = 3;
    /** {@code R[A]} = the value in the cell {@code U[B]} */
    public static final int GET_UPVALUE_CELL = 4;
    /** {@code R[A]} = the global named {@code K[C]} */
    public static final int GET_GLOBAL = 5;
    /** {@code R[A] = R[B][K[C]]}, for a string */
    public static final int GET_FIELD = 6;
    /** {@code R[A] = R[B][C]} */
    public static final int GET_ELEMENT = 7;
    /** {@code R[A] = R[B][R[C]]} */
    public static final int GET_INDEX = 8;
    /** {@code R[A] = R[B] + R[C]}. The next five are alike. */
    public static final int ADD = 9;

    public static final int SUBTRACT = 10;
    public static final int MULTIPLY = 11;
    public static final int DIVIDE = 12;
    public static final int MODULO = 13;
    public static final int POWER = 14;
    /** {@code R[A] = R[B] + K[C]}, for a number. The next five are alike. */
    public static final int ADD_CONSTANT = 15;

    public static final int SUBTRACT_CONSTANT = 16;
    public static final int MULTIPLY_CONSTANT = 17;
    public static final int DIVIDE_CONSTANT = 18;
    public static final int MODULO_CONSTANT = 19;
    public static final int POWER_CONSTANT = 20;
    /** {@code R[A] = -R[B]} */
    public static final int NEGATE = 21;
    /** {@code R[A] = not R[B]} */
    public static final int NOT = 22;
    /** {@code R[A] = #R[B]} */
    public static final int LENGTH = 23;
    /** {@code R[A] = R[B] .. ... .. R[C]} */
    public static final int CONCAT = 24;

    // These jump to C if their test has the outcome of their sense.

    /** Tests whether {@code R[A]} is true. */
    public static final int TEST = 25;
    /** Tests {@code R[A] == R[B]}. The next two are alike. */
    public static final int EQUAL = 26;

    public static final int LESS = 27;
    public static final int LESS_EQUAL = 28;
    /** Tests {@code R[A] == K[B]}. The next four are alike, for a number. */
    public static final int EQUAL_CONSTANT = 29;

    public static final int LESS_CONSTANT = 30;
    public static final int LESS_EQUAL_CONSTANT = 31;
    public static final int GREATER_CONSTANT = 32;
    public static final int GREATER_EQUAL_CONSTANT = 33;

    // Other jumps. Those that jump back count towards the next poll of the host.

    /** Jumps forward to C. */
    public static final int JUMP = 34;
    /** Jumps back to C. */
    public static final int LOOP = 35;
    /** Checks the start, limit and step in {@code R[A]} to {@code R[A+2]}, takes one step back, and jumps to C. */
    public static final int FOR_PREPARE = 36;
    /** Takes a step. Within the limit, copies the count to {@code R[A+3]} and jumps back to C. */
    public static final int FOR_LOOP = 37;
    /** Calls the iterator {@code R[A]} for B values from {@code R[A+3]} on. Unless the first is nil, jumps back to C. */
    public static final int ITERATE = 38;

    // Stores.

    /** Replaces {@code R[A]} with a cell that holds it. */
    public static final int NEW_CELL = 39;
    /** Puts {@code R[A]} into the cell {@code R[B]}. */
    public static final int SET_CELL = 40;
    /** Puts {@code R[A]} into the cell {@code U[B]}. */
    public static final int SET_UPVALUE_CELL = 41;
    /** The global named {@code K[C]} = {@code R[A]} */
    public static final int SET_GLOBAL = 42;
    /** {@code R[B][K[C]] = R[A]}, for a string */
    public static final int SET_FIELD = 43;
    /** {@code R[B][R[C]] = R[A]} */
    public static final int SET_INDEX = 44;
    /** Stores the B values after the table {@code R[A]} in it, from the index C + 1 on. */
    public static final int SET_LIST = 45;

    // Objects and calls. A count may be Instruction.MULTIPLE.

    /** {@code R[A]} = a table with room for C items and, unless B is 0, for 2^(B-1) other entries */
    public static final int NEW_TABLE = 46;
    /** {@code R[A]} = a closure of the inner function C */
    public static final int CLOSURE = 47;
    /** {@code R[A+1] = R[B]}, and {@code R[A] = R[B][K[C]]} */
    public static final int GET_METHOD = 48;
    /** Copies C of the extra arguments to {@code R[A]} and on. */
    public static final int VARARGS = 49;
    /** {@code R[A]} = a table of the extra arguments, with their count in the field {@code n} */
    public static final int VARARGS_TABLE = 50;
    /** Calls {@code R[A]} with the B values after it, and leaves C results from {@code R[A]} on. */
    public static final int CALL = 51;
    /** Like {@link #CALL}, but a Lua function takes the place of the caller. A {@link #RETURN} follows for a builtin. */
    public static final int TAIL_CALL = 52;
    /** Returns B values from {@code R[A]} on. */
    public static final int RETURN = 53;

    private Opcode() {}

    /** Whether the instruction sets only {@code R[A]}, after it has read its operands. */
    public static boolean setsOnlyA(int opcode) {
        return opcode <= CONCAT;
    }
}
