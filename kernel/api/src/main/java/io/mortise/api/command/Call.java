package io.mortise.api.command;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Session;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a command. Neither it nor anything reached through it may be used after the handler returns. */
public interface Call extends Arguments {

    /** The declaration of the command that runs. */
    Command command();

    /** Where the handler writes its one reply. */
    Reply reply();

    /** The client that sent the request. */
    Session session();

    /** The server that runs it. */
    Server server();

    /** The time in Unix milliseconds. It stands still for the whole command or transaction. */
    long now();

    /** The time in Unix microseconds, within the millisecond of {@link #now()}. It stands still in the same way. */
    long nowMicros();

    /** Whether an expiry time is not in the future, so that setting it means deleting. In a replay none is. */
    boolean isPast(long time);

    /**
     * Whether the request comes from a file or a primary. It has worked before, perhaps under other settings, so no
     * limit that is meant for clients may refuse it.
     */
    boolean isRepeat();

    /** The longest string that the command may build, in bytes. */
    default int maxStringLength() {
        return isRepeat() ? Integer.MAX_VALUE - 8 : server().settings().maxStringLength();
    }

    /** The source of chance. */
    RandomGenerator random();

    /** The key at the position, which the command must have declared unless its scope is {@link Scope#SERVER}. */
    Key key(int position);

    /** The keys from one position up to, and without, another. */
    default List<Key> keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(this::key).toList();
    }

    /** A key of any name. Needs {@link Scope#SERVER}. */
    Key key(Bytes name);

    /** The session's database. */
    Keyspace keyspace();

    /** A database by number. Any but the session's needs {@link Scope#SERVER}. */
    Keyspace keyspace(int database);

    /** The word as the number of a database that exists, or Redis's usual errors. */
    default int database(int position) {
        long index = integerIn(position, Integer.MIN_VALUE, Integer.MAX_VALUE);
        if (index < 0 || index >= server().databaseCount()) {
            throw new CommandException("ERR DB index is out of range");
        }
        return (int) index;
    }

    /**
     * Runs another command within this one's locks, and adds its reply, or its error, to this one's. It cannot block.
     * Both commands' changes are journalled as one block. If the replies so far leave no room for another, the
     * connection is closed, and the command still runs.
     */
    void run(List<Bytes> request);

    /**
     * Like {@link #run}, but returns the reply, in that protocol, as a view that is valid until the next reply is
     * written. It is an error once the Java heap has no room for more changes that wait for the journal.
     */
    Bytes capture(List<Bytes> request, Protocol protocol);

    /** Whether the reply goes to a command that {@linkplain #capture captures} it, rather than to a client. */
    boolean isCaptured();

    /**
     * Throws an {@code OOM} error unless the Java heap has room to work on that many elements, of that many bytes in
     * all. Call it before anything changes, where the work can be much larger than the request.
     */
    void requireRoom(long elements, long bytes);

    /** Like {@link #requireRoom}, before elements are copied and stored. A null counts as empty. */
    void requireRoomToStore(Collection<? extends @Nullable Bytes> elements);

    /**
     * Makes changes that the journal gets as the request, a Redis 7.4 command with the same effect, rather than one by
     * one. If they throw, nothing of them is journalled, so the handler has to undo them.
     */
    void journalAs(List<Bytes> request, Runnable changes);

    /**
     * Has a {@link Flag#VERBATIM} command journalled as this request in place of its own. It comes before the first
     * change, so that it holds also if the handler throws later.
     */
    void restate(List<Bytes> request);

    /** Whether the command may {@link #block}. Inside a transaction or another command it must reply at once. */
    boolean canBlock();

    /**
     * Parks the session without a reply. The handler is run again, with the same arguments, whenever one of the keys is
     * ready, and then either replies or blocks again; the first wait's keys and deadline stay in force. At the deadline
     * the client gets a null array.
     */
    void block(Wait wait);

    /** Blocks if it can, and otherwise replies as a timeout would. */
    default void blockOrTimeOut(Wait wait) {
        if (canBlock()) {
            block(wait);
        } else {
            reply().nilArray();
        }
    }

    /**
     * Parks the session, with its locks released, until the future gives what writes the reply. It may be completed on
     * any thread, also with a {@link CommandException}, and is cancelled if the client goes. Needs {@link #canBlock()}.
     */
    void replyLater(CompletableFuture<Consumer<Reply>> reply);

    /** Replaces a word for the runs that follow {@link #block}, to pin down one that means "from now on". */
    void replaceArgument(int position, Bytes word);
}
