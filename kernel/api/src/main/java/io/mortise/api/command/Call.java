package io.mortise.api.command;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Session;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a command: its arguments, its database and its reply. The kernel implements this interface.
 *
 * <p>The kernel reuses these objects. Do not use a call, or anything that you got from it, after the handler returns or
 * on another thread.
 */
public interface Call extends Arguments {

    /** Returns the declaration of the running command. */
    Command command();

    /** Returns the writer for the reply. The handler must write exactly one reply, unless it blocks or throws. */
    Reply reply();

    /** The client that sent the request. */
    Session session();

    /** Returns the server. */
    Server server();

    /** Returns the time in Unix milliseconds. The value stays the same for the whole command or transaction. */
    long now();

    /**
     * Returns the time in Unix microseconds. It lies within the millisecond of {@link #now()}, and also stays the same.
     */
    long nowMicros();

    /**
     * Returns whether an expiry time is already due, so that setting it would delete the key. While the AOF is
     * replayed, the result is always false.
     */
    boolean isPast(long time);

    /**
     * Returns whether the request comes from the AOF or from a primary. Such a request has already succeeded once,
     * perhaps with other settings. A handler must not refuse it because of a limit that is meant for clients.
     */
    boolean isRepeat();

    /** The longest string that the command may build, in bytes. */
    default int maxStringLength() {
        return isRepeat() ? Integer.MAX_VALUE - 8 : server().settings().maxStringLength();
    }

    /** Returns a random generator for use within this call. */
    RandomGenerator random();

    /**
     * Returns the key at the position. The command must have declared that key, unless its scope is
     * {@link Scope#SERVER}.
     */
    Key key(int position);

    /** Returns the keys from position {@code from}, inclusive, to position {@code to}, exclusive. */
    default List<Key> keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(this::key).toList();
    }

    /** Returns a key that the request does not name. Requires {@link Scope#SERVER}. */
    Key key(Bytes name);

    /** Returns the database that the client has selected. */
    Keyspace keyspace();

    /** Returns a database by its number. Any database but the selected one requires {@link Scope#SERVER}. */
    Keyspace keyspace(int database);

    /** Parses the argument as the number of an existing database, or throws one of Redis's usual errors. */
    default int database(int position) {
        long index = integerIn(position, Integer.MIN_VALUE, Integer.MAX_VALUE);
        if (index < 0 || index >= server().databaseCount()) {
            throw new CommandException("ERR DB index is out of range");
        }
        return (int) index;
    }

    /**
     * Runs a nested command, and appends its reply or error to this command's reply. The nested command runs under this
     * command's locks, and cannot block. The changes of both commands are journalled as one atomic block.
     *
     * <p>If the output so far leaves no room for another reply, the connection is closed. The nested command still
     * runs.
     */
    void run(List<Bytes> request);

    /**
     * Like {@link #run}, but returns the nested command's reply, encoded in the given protocol. The result is a view
     * that is valid until the next reply is written. It holds an error if the Java heap has no room for more changes
     * that are waiting to be journalled.
     */
    Bytes capture(List<Bytes> request, Protocol protocol);

    /** Returns whether the reply goes to another command, through {@link #capture}, and not to a client. */
    boolean isCaptured();

    /**
     * Throws an {@code OOM} error unless the Java heap has room to work on that many elements, with that many bytes in
     * total. Call it before changing anything, if the work can be much larger than the request.
     */
    void requireRoom(long elements, long bytes);

    /**
     * Like {@link #requireRoom}, for elements that are about to be copied and stored. A null element counts as empty.
     */
    void requireRoomToStore(Collection<? extends @Nullable Bytes> elements);

    /**
     * Runs the changes, and journals the given request in their place. The request must be a Redis command with the same effect. If the changes throw, nothing is journalled, so the handler must undo them.
     */
    void journalAs(List<Bytes> request, Runnable changes);

    /**
     * Like {@link #journalAs(List, Runnable)}, for a request that depends on the outcome. The changes return the request,
     * or an empty list if they have changed nothing.
     */
    void journalAs(Supplier<List<Bytes>> changes);

    /**
     * Journals the given request in place of the one that the client sent. This is for a {@link Flag#VERBATIM} command.
     * Call it before the first change, so that it also applies if the handler throws later.
     */
    void restate(List<Bytes> request);

    /**
     * Sets an entry of a {@linkplain Server#state persistent state}, or deletes it if the value is null. The change is
     * journalled like a change to a key. Requires {@link Scope#SERVER} and {@link Flag#WRITE}.
     */
    void putState(String state, String entry, @Nullable Bytes value);

    /**
     * Returns whether the handler may call {@link #block}. In a transaction or a nested command, it must reply at once.
     */
    boolean canBlock();

    /**
     * Blocks the client. The handler must then return without a reply.
     *
     * <p>When one of the keys becomes ready, the kernel runs the handler again with the same arguments. The handler
     * then replies or blocks again. Blocking again keeps the keys and the deadline of the first call. At the deadline,
     * the kernel replies with a null array.
     */
    void block(Wait wait);

    /** Blocks if {@link #canBlock} allows it. Otherwise replies with a null array, as a timeout does. */
    default void blockOrTimeOut(Wait wait) {
        if (canBlock()) {
            block(wait);
        } else {
            reply().nilArray();
        }
    }

    /**
     * Lets the handler return without a reply, and releases its locks. The client waits until the future supplies the
     * code that writes the reply. Requires {@link #canBlock()}.
     *
     * <p>Any thread may complete the future, normally or with a {@link CommandException}. The kernel cancels the future
     * if the client disconnects.
     */
    void replyLater(CompletableFuture<Consumer<Reply>> reply);

    /**
     * Waits for slow work, such as a query to another server, without holding up anything but the command's own keys. The
     * handler must then return without a reply. Throws an error for the client unless {@link #canBlock()}.
     *
     * <p>The locks are released meanwhile, but other clients' requests that name one of the keys wait. The keys may still
     * expire or be flushed. When the work is done, the kernel checks the request again, locks its keys, and runs the
     * continuation in place of the handler, with a new {@code Call}. If the bundle was upgraded meanwhile, it runs the new
     * handler from its start instead. If the client has disconnected, it runs nothing.
     *
     * @param work must complete in any case, so give it a time limit. If it fails, the client gets an error.
     */
    <T> void await(CompletableFuture<T> work, BiConsumer<Call, T> continuation);

    /**
     * Replaces an argument for the runs of the handler that follow {@link #block}. For example, {@code XREAD} replaces
     * {@code $} with the stream's current last ID. A key cannot be replaced.
     */
    void replaceArgument(int position, Bytes argument);
}
