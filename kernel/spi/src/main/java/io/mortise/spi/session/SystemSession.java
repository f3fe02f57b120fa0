package io.mortise.spi.session;

import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * One client, as system bundles see it. Every {@link Session} is one. Its state is changed only by its own commands.
 * Another session's state is exact under {@link Scope#SERVER}, and may lag by a moment otherwise.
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

    /** When it connected, in Unix milliseconds. */
    long createdAt();

    /** When it last sent anything, in Unix milliseconds, to within a tenth of a second. */
    long lastActiveAt();

    /** The name of the command that it ran last, or null. */
    @Nullable
    String lastCommand();

    /**
     * Counts its requests, refused ones included. A transaction is one from {@code MULTI} on, and a request keeps its
     * number however often it is postponed, blocked and tried again.
     */
    long requestNumber();

    /** The operating system's number for its socket, or -1 if that is not known. */
    int descriptor();

    /** About how many bytes its unfinished and waiting requests take, those of its transaction aside. */
    long pendingInput();

    /** The bytes of replies that wait to be sent. */
    long pendingOutput();

    /** Selects a database that exists. The command needs {@link Scope#SELECTION}. */
    void select(int database);

    /** Changes the protocol, from the next {@link Call#reply()} on. */
    void setProtocol(Protocol protocol);

    /** Its queued commands and watched keys. */
    Transaction transaction();

    /** The journal's position after the session's last write that was journalled. */
    long writtenUpTo();

    /** Whether it listens on a channel or pattern. */
    boolean isSubscriber();

    /** A subscriber that speaks RESP2 may send only {@link Flag#SUBSCRIBER} commands. */
    void setSubscriber(boolean subscriber);

    /**
     * Holds a client that has not authenticated to small requests: it is closed for making the server wait for the rest
     * of one with over 10 words, or a word of over 16 KB. Off at first, and not changed by {@link #reset()}. Requests
     * that are pipelined behind the command that lifts it are not affected.
     */
    void setRestricted(boolean restricted);

    /** Whether it is a {@link Worker}'s, to which no access rule applies. Safe from anywhere. */
    boolean isWorker();

    /** Whether it has yet to authenticate. Safe from anywhere. */
    boolean isRestricted();

    /** Whether reading or changing a key counts as a use of it. It does at first, and after {@link #reset()}. */
    boolean isTouching();

    void setTouching(boolean touching);

    /** Chooses which replies are sent, starting with the running command's. Messages always are. */
    void setReplyMode(ReplyMode mode);

    /** Whether it waits in a blocking command. */
    boolean isBlocked();

    /**
     * Ends a blocked command with the error, or as if it had timed out, and tells whether there was one. Safe from
     * anywhere.
     */
    boolean unblock(@Nullable String error);

    /**
     * Sends a message between two replies, and before that of any command that takes its locks later. Safe from
     * anywhere; a closed session drops it.
     */
    void send(Message message);

    /**
     * Has the connection send the feed after the replies so far, and no reply from the running command's on. The feed
     * waits for no journal sink, and the session's commands for no pause. Only a client's own command may call it, once.
     *
     * @return what to run, on any thread, when the feed has more
     */
    Runnable switchToFeed(Feed feed);

    /** Returns to database 0, RESP2, all replies and no transaction, and tells the session listeners. */
    void reset();

    /** Like {@link #close()}, but drops what is not sent yet, so it ends a client that does not read. */
    void abort();

    /** What the connection is used for. Safe from anywhere. */
    ClientRole role();

    /** Changes the role. {@link #reset()} does not. */
    void setRole(ClientRole role);

    /** Whether the client may be closed because all clients together hold too much memory. Safe from anywhere. */
    boolean isEvictable();

    /** A client is evictable at first, and after {@link #reset()}. One that is not is closed only if the heap runs out. */
    void setEvictable(boolean evictable);

    /** Which replies a client gets. */
    enum ReplyMode {
        /** Every reply. */
        ON,
        /** No reply. */
        OFF,
        /** Neither this command's nor the next one's. */
        SKIP
    }
}
