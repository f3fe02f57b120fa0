package io.mortise.lua.bytecode;

/**
 * Packs an instruction into a {@code long}. {@link Opcode} says what each one does with its operands.
 *
 * <pre>
 *  63                 33   32    31       16 15       6 5        0
 * |          C          | sense |     B     |    A     |  opcode  |
 * </pre>
 */
public final class Instruction {
    /** The number of registers that A can name. */
    public static final int MAX_REGISTERS = 1 << 10;

    public static final int MAX_B = 0xffff;

    /** A count of values that is known only at run time: all up to the top of the stack. */
    public static final int MULTIPLE = MAX_B;

    private static final int OPCODE_MASK = 0x3f;
    private static final int A_SHIFT = 6;
    private static final int B_SHIFT = 16;
    private static final long SENSE = 1L << 32;
    private static final int C_SHIFT = 33;

    private Instruction() {}

    public static long of(int opcode, int a, int b, int c) {
        return opcode | (long) a << A_SHIFT | (long) b << B_SHIFT | (long) c << C_SHIFT;
    }

    public static int opcode(long instruction) {
        return (int) instruction & OPCODE_MASK;
    }

    public static int a(long instruction) {
        return (char) instruction >>> A_SHIFT;
    }

    public static int b(long instruction) {
        return (int) instruction >>> B_SHIFT;
    }

    public static int c(long instruction) {
        return (int) (instruction >>> C_SHIFT);
    }

    /** The outcome of its test on which a conditional instruction jumps. */
    public static boolean sense(long instruction) {
        return (instruction & SENSE) != 0;
    }

    public static long withSense(long instruction, boolean sense) {
        return sense ? instruction | SENSE : instruction;
    }

    public static long withA(long instruction, int a) {
        return instruction ^ (long) (a(instruction) ^ a) << A_SHIFT;
    }

    public static long withC(long instruction, int c) {
        return instruction ^ (long) (c(instruction) ^ c) << C_SHIFT;
    }
}
