package io.mortise.distribution.differential;

/** Makes up what a placeholder in a command's syntax stands for. */
@FunctionalInterface
public interface Generator {
    /** Returns a word, or a list of words, of the types that {@link io.mortise.client.Request#of} takes. */
    Object next(SeededRandom dice);
}
