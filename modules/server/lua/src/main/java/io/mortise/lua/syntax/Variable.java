package io.mortise.lua.syntax;

/** One declaration of a local variable or a parameter. What the source does with it is known once that is parsed. */
public final class Variable {
    private final String name;
    private final int slot;
    private boolean used;
    private boolean captured;
    private boolean reassigned;

    Variable(String name, int slot) {
        this.name = name;
        this.slot = slot;
    }

    public String name() {
        return name;
    }

    /** How many variables of the same function are in scope where this one is declared. */
    public int slot() {
        return slot;
    }

    /** Whether an assignment changes it after its declaration. */
    public boolean isReassigned() {
        return reassigned;
    }

    /** Whether an inner function uses it and it may change, so that a copy of its value would not do. */
    public boolean isShared() {
        return captured && reassigned;
    }

    boolean isUsed() {
        return used;
    }

    void noteUse() {
        used = true;
    }

    void noteCapture() {
        captured = true;
    }

    void noteAssignment() {
        reassigned = true;
    }
}
