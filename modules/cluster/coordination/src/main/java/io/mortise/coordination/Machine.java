package io.mortise.coordination;

/**
 * The state that a group agrees on. Every member applies the same commands in the same order, so the methods must read
 * no clock and no local state. They are called one at a time, and must not wait for the {@link Member}.
 *
 * <p>After a restart the last snapshot is restored, and the commands since then are applied again. The state may be
 * out of date until {@link Member#catchUp} completes.
 */
public interface Machine {

    /**
     * Applies a command, and returns the answer for its proposer. To refuse a command, say so in the answer. Throw only
     * if this version cannot read the command, and leave the state unchanged. The member then applies no later command.
     */
    byte[] apply(byte[] command);

    /** The whole state. */
    byte[] snapshot();

    /** Replaces the whole state by a snapshot, which may be another member's. */
    void restore(byte[] snapshot);
}
