package io.mortise.core.command;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.store.HashSlot;
import io.mortise.core.store.KeyHasher;
import io.mortise.protocol.RequestReader;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request's arguments and, once it is resolved against a command table, its command and keys.
 *
 * <p>A client's request is a list of offsets into the bytes that were read, and the slot and hash of its one key are
 * plain numbers. {@link Bytes} and {@link Key} objects are made only when a handler asks for them, so the JIT compiler
 * can often do without them.
 */
public final class Request implements Arguments {

    private static final int[] NO_BOUNDS = {};
    private static final byte[] NO_BYTES = {};

    /** About what an argument takes on the heap besides its bytes, when it is kept in a transaction. */
    private static final int ARGUMENT_OVERHEAD = 48;

    /** The same for a request besides its arguments. */
    private static final int REQUEST_OVERHEAD = 64;

    // The arguments are either in the array, with an offset and a length for each in the bounds, or in the list.
    private final byte[] array;
    private final int[] bounds;
    private Bytes @Nullable [] list;

    private @Nullable KernelCommandTable table;
    private @Nullable CommandEntry entry;

    /** The position of the key, if the command always has exactly one; otherwise 0. */
    private byte onlyKey;

    private short onlyKeySlot;
    private long onlyKeyHash;

    /** For any other command with keys, the key at each position that has one. */
    private @Nullable Key @Nullable [] keys;

    private @Nullable Request next;
    private boolean wellFormed;
    private boolean startsElementRun;
    private byte prefetchIndex;

    /** A request as a {@link RequestReader} has parsed it. */
    public Request(byte[] array, int[] bounds) {
        this.array = array;
        this.bounds = bounds;
    }

    private Request(Bytes[] list) {
        this(NO_BYTES, NO_BOUNDS);
        this.list = list;
    }

    /** A request with those arguments. Given what {@link #asList()} returned, it is that request, resolved already. */
    public static Request of(List<Bytes> arguments) {
        return arguments instanceof ArgumentList view ? view.request : new Request(arguments.toArray(new Bytes[0]));
    }

    /** A request without arguments, for a command that is in no table. */
    public static Request of(CommandEntry entry) {
        Request request = new Request(new Bytes[] {Bytes.EMPTY});
        request.entry = entry;
        return request;
    }

    @Override
    public int count() {
        return list != null ? list.length : bounds.length / 2;
    }

    @Override
    public Bytes bytes(int position) {
        return list != null ? list[position] : Bytes.wrap(array, bounds[2 * position], bounds[2 * position + 1]);
    }

    public List<Bytes> asList() {
        return new ArgumentList(this);
    }

    public void replace(int position, Bytes argument) {
        list = asList().toArray(new Bytes[0]);
        list[position] = argument.copy();
    }

    /** The next request of the same connection. */
    public @Nullable Request next() {
        return next;
    }

    public void setNext(@Nullable Request request) {
        next = request;
    }

    /** Whether the following requests look up other elements of the same key, which are worth prefetching together. */
    public boolean startsElementRun() {
        return startsElementRun;
    }

    public void setStartsElementRun() {
        startsElementRun = true;
    }

    /** Where the request's first key is in the window that was prefetched for it. */
    public int prefetchIndex() {
        return prefetchIndex;
    }

    public void setPrefetchIndex(int index) {
        prefetchIndex = (byte) index;
    }

    public boolean isResolved() {
        return table != null;
    }

    /** The entry of a request that has been resolved and found well-formed. */
    public CommandEntry entry() {
        return requireNonNull(entry);
    }

    /** The command of a request that has been resolved and found well-formed. */
    public Command command() {
        return entry().command();
    }

    /** The command that the request was last resolved to, whatever its arity; or null. */
    public @Nullable Command commandIfKnown() {
        return entry == null ? null : entry.command();
    }

    /** What has to be locked for a well-formed request. */
    public Scope scope() {
        return command().scope(this);
    }

    public boolean hasKeys() {
        return onlyKey != 0 || keys != null;
    }

    /** Whether the command always has exactly one key, which {@link #onlyKeySlot()} and {@link #onlyKeyHash()} describe. */
    public boolean hasOnlyKey() {
        return onlyKey != 0;
    }

    public int onlyKeySlot() {
        return onlyKeySlot;
    }

    public long onlyKeyHash() {
        return onlyKeyHash;
    }

    /** The key at the position, or null if the command declares none there. */
    public @Nullable Key keyAt(int position) {
        if (keys != null) {
            return position < keys.length ? keys[position] : null;
        }
        return position == onlyKey && position != 0 ? new Key(bytes(position), onlyKeySlot, onlyKeyHash) : null;
    }

    public List<Key> keys() {
        if (keys == null) {
            return onlyKey == 0 ? List.of() : List.of(requireNonNull(keyAt(onlyKey)));
        }
        return Arrays.stream(keys).filter(Objects::nonNull).toList();
    }

    /** The partitions of the keys, with one bit for each. */
    public long partitions() {
        if (keys == null) {
            return onlyKey == 0 ? 0 : 1L << (onlyKeySlot & (PartitionLocks.COUNT - 1));
        }
        long partitions = 0;
        for (Key key : keys) {
            partitions |= key == null ? 0 : ThreadLocks.partitionOf(key);
        }
        return partitions;
    }

    /** Whether the command declares an element that it looks up in its only key, and the request has it. */
    public boolean hasElement() {
        return onlyKey != 0 && command().elementPosition() != 0 && command().elementPosition() < count();
    }

    /** The field or member of a request that {@linkplain #hasElement has one}. */
    public Bytes element() {
        int position = command().elementPosition();
        return bytes(position < 0 ? count() - 1 : position);
    }

    /** About how many bytes the arguments have. For a client's request it takes constant time. */
    public long size() {
        if (list == null) {
            return (long) bounds[bounds.length - 2] + bounds[bounds.length - 1] - bounds[0];
        }
        long size = 0;
        for (Bytes argument : list) {
            size += argument.length();
        }
        return size;
    }

    /** About how much memory a {@link #copy()} takes. */
    public long weight() {
        return REQUEST_OVERHEAD + (long) ARGUMENT_OVERHEAD * count() + size();
    }

    /** The request in arrays of its own, so that keeping it does not keep all that was read with it. */
    public Request copy() {
        Bytes[] copies = new Bytes[count()];
        Arrays.setAll(copies, position -> bytes(position).copy());
        Request copy = new Request(copies);
        copy.table = table;
        copy.entry = entry;
        copy.wellFormed = wellFormed;
        copy.onlyKey = onlyKey;
        copy.onlyKeySlot = onlyKeySlot;
        copy.onlyKeyHash = onlyKeyHash;
        if (keys != null) {
            copy.keys = new Key[keys.length];
            for (int position = 0; position < keys.length; position++) {
                Key key = keys[position];
                copy.keys[position] = key == null ? null : new Key(copies[position], key.slot(), key.hash());
            }
        }
        return copy;
    }

    /** Looks the command up, unless that was done in this very table, and tells whether there is one that fits. */
    @SuppressWarnings("ReferenceEquality")
    boolean resolve(KernelCommandTable current, KeyHasher hasher) {
        if (table != current) {
            lookUp(current, hasher);
        }
        return wellFormed;
    }

    private void lookUp(KernelCommandTable current, KeyHasher hasher) {
        CommandEntry found = current.find(this);
        entry = found;
        if (table != null) {
            onlyKey = 0;
            keys = null;
        }
        wellFormed = found != null && found.command().accepts(count());
        if (found != null && wellFormed) {
            findKeys(found, hasher);
        }
        table = current;
    }

    private void findKeys(CommandEntry found, KeyHasher hasher) {
        if (found.onlyKey() > 0) {
            Bytes name = bytes(found.onlyKey());
            int slot = HashSlot.of(name);
            onlyKey = (byte) found.onlyKey();
            onlyKeySlot = (short) slot;
            onlyKeyHash = hasher.hash(name, slot);
        } else if (!found.command().keySpecs().isEmpty()) {
            @Nullable Key[] all = new Key[count()];
            found.command().keyFinder().find(this, position -> all[position] = hasher.key(bytes(position)));
            keys = all;
        }
    }

    private static final class ArgumentList extends AbstractList<Bytes> {

        private final Request request;

        ArgumentList(Request request) {
            this.request = request;
        }

        @Override
        public Bytes get(int position) {
            return request.bytes(position);
        }

        @Override
        public int size() {
            return request.count();
        }
    }
}
