package io.mortise.spi.session;

import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Session} with the methods that system bundles need. Every {@code Session} from the kernel implements this
 * interface.
 *
 * <p>Only the client's own commands change its state. Another client's state is exact under {@link Scope#SERVER}, and
 * may otherwise be slightly out of date.
 */
public interface SystemSession extends Session {

    /** The client that has sent the command. */
    static SystemSession of(Call call) {
        return (SystemSession) call.session();
    }

    /** The client that has sent the request. */
    static SystemSession of(Guard.Attempt attempt) {
        return (SystemSession) attempt.session();
    }

    /** Returns when the client connected, in Unix milliseconds. */
    long createdAt();

    /** Returns when the client last sent anything, in Unix milliseconds. It is accurate to 100 ms. */
    long lastActiveAt();

    /** Returns the name of the client's last command, or null. */
    @Nullable
    String lastCommand();

    /**
     * Returns the sequence number of the client's current request. Refused requests are numbered too. A transaction has
     * one number from {@code MULTI} on. A request keeps its number while it is paused, blocked or retried.
     */
    long requestNumber();

    /** Returns the socket's file descriptor, or -1 if it is unknown. */
    int descriptor();

    /** Estimates the bytes of the client's incomplete and waiting requests, without those queued in a transaction. */
    long pendingInput();

    /** The bytes of replies that wait to be sent. */
    long pendingOutput();

    /** Selects a database, which must exist. Requires {@link Scope#SELECTION}. */
    void select(int database);

    /** Changes the protocol, from the next {@link Call#reply()} on. */
    void setProtocol(Protocol protocol);

    /** Returns the client's queued commands and watched keys. */
    Transaction transaction();

    /** Returns the journal's position after the client's last journalled write. */
    long writtenUpTo();

    /** Returns whether the client has subscribed to a channel or pattern. */
    boolean isSubscriber();

    /** Marks the client as a subscriber. A RESP2 subscriber may send only {@link Flag#SUBSCRIBER} commands. */
    void setSubscriber(boolean subscriber);

    /**
     * Limits an unauthenticated client to small requests. The connection is closed if an incomplete request has more
     * than 10 arguments, or an argument above 16 KB. Requests that are pipelined behind the command that lifts the
     * limit are not affected. The limit is off at first, and {@link #reset()} does not change it.
     */
    void setRestricted(boolean restricted);

    /** Returns whether the session belongs to a {@link Worker}. No access rule applies to a worker. Thread-safe. */
    boolean isWorker();

    /** Returns whether the client still has to authenticate. Thread-safe. */
    boolean isRestricted();

    /**
     * Returns whether the client's commands update the keys' LRU or LFU data. True at first, and after
     * {@link #reset()}.
     */
    boolean isTouching();

    void setTouching(boolean touching);

    /** Chooses which replies are sent, starting with the running command's. Push messages are always sent. */
    void setReplyMode(ReplyMode mode);

    /** Returns whether the client is waiting in a blocking command. */
    boolean isBlocked();

    /**
     * Ends the client's blocked command with the error or, for null, with a timeout. Returns whether the client was
     * blocked. Thread-safe.
     */
    boolean unblock(@Nullable String error);

    /**
     * Sends a push message between two replies. It arrives before the reply of any command that takes its locks later.
     * A closed session drops the message. Thread-safe.
     */
    void send(Message message);

    /**
     * Makes the connection send the feed after the replies so far. No further reply is sent, not even the running
     * command's. The feed does not wait for journal sinks, and the client's commands ignore pauses. Only the client's
     * own command may call this, and only once.
     *
     * @return the action to run, on any thread, whenever the feed has more bytes
     */
    Runnable switchToFeed(Feed feed);

    /** Restores database 0, RESP2 and all replies, discards any transaction, and notifies the session listeners. */
    void reset();

    /** Like {@link #close()}, but drops unsent output. This also ends a client that has stopped reading. */
    void abort();

    /** What the connection is used for. Thread-safe. */
    ClientRole role();

    /** Changes the role. {@link #reset()} keeps the role. */
    void setRole(ClientRole role);

    /** Whether the client may be closed because all clients together hold too much memory. Thread-safe. */
    boolean isEvictable();

    /**
     * Sets whether the client is evictable. That is true at first, and after {@link #reset()}. A client that is not
     * evictable is closed for its memory only if the Java heap runs out.
     */
    void setEvictable(boolean evictable);

    /** Which replies a client gets. */
    enum ReplyMode {
        /** Every reply. */
        ON,
        /** No reply. */
        OFF,
        /** No reply for the running command and the next one. */
        SKIP
    }
}
