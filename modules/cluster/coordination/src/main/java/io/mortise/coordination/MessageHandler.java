package io.mortise.coordination;

/** Receives the direct messages of other members, which have proved that they know the secret. */
@FunctionalInterface
public interface MessageHandler {

    /**
     * Handles a message. One sender's messages arrive in order, on a thread for that sender. So blocking here delays
     * only that sender's later direct messages. An exception fails the sender's future with the same text.
     *
     * @return the answer, which is dropped if the message was sent with {@link Member#tell}
     */
    byte[] receive(Peer sender, byte[] message);
}
