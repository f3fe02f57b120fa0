package io.mortise.lua.bytecode;

/**
 * Where an operand came from, as an error message says it: {@code global 'x'}.
 *
 * @param kind is {@code local}, {@code upvalue}, {@code global}, {@code field} or {@code method}
 */
public record Origin(String kind, String name) {
    public static final String METHOD = "method";

    @Override
    public String name() {
        int zero = name.indexOf(0); // C would end the name there.
        return zero < 0 ? name : name.substring(0, zero);
    }
}
