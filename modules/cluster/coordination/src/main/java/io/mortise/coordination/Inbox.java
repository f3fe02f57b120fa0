package io.mortise.coordination;

/** Takes the direct messages of other members, which have shown that they know the secret. */
@FunctionalInterface
public interface Inbox {

    /**
     * Takes a message. Those of one sender arrive in order, on a thread of that sender's, so waiting here holds up only
     * its later direct messages. An exception fails the sender's future, with the same text.
     *
     * @return the answer, which is dropped if the message was only {@linkplain Member#tell told}
     */
    byte[] receive(Peer sender, byte[] message);
}
