package io.mortise.core.command;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.store.HashSlot;
import io.mortise.core.store.KeyHasher;
import io.mortise.protocol.RequestReader;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's arguments and, once it is resolved against a command table, its command and keys.
 *
 * <p>Arguments are offsets into arrays, and a key's slot and hash are plain numbers. {@link Bytes} and {@link Key}
 * objects are made only when a handler asks for them, and each in only one place, so the JIT compiler can often do
 * without them.
 */
public final class Request implements Arguments {

    private static final byte[] NO_BYTES = {};
    private static final byte NOT_PREFETCHED = -1;

    /** About what an argument takes on the heap besides its bytes, when it is kept in a transaction. */
    private static final int ARGUMENT_OVERHEAD = 48;

    /** The same for a request besides its arguments. */
    private static final int REQUEST_OVERHEAD = 64;

    /** An offset and a length for each argument. */
    private final int[] bounds;

    /** Holds all arguments, in order, unless each has its own among the {@link #arrays}. */
    private final byte[] array;

    private byte @Nullable [][] arrays;

    private @Nullable KernelCommandTable table;
    private @Nullable CommandEntry entry;

    /** The position of the key, if the command always has exactly one; otherwise 0. */
    private byte onlyKey;

    private short onlyKeySlot;
    private long onlyKeyHash;

    /** The keys of any other command that has some. */
    private @Nullable KeyPositions keys;

    private @Nullable Request next;
    private boolean wellFormed;
    private boolean routine;
    private boolean startsElementRun;
    private byte prefetchIndex = NOT_PREFETCHED;

    private Request(byte[] array, int[] bounds, @Nullable KernelCommandTable table, @Nullable CommandEntry entry) {
        this.array = array;
        this.bounds = bounds;
        this.table = table;
        this.entry = entry;
    }

    /** A request with those arguments. Given what {@link #asList()} returned, it is that request, resolved already. */
    public static Request of(List<Bytes> arguments) {
        if (arguments instanceof ArgumentList view) {
            return view.request;
        }
        Request request = new Request(NO_BYTES, new int[2 * arguments.size()], null, null);
        request.arrays = new byte[arguments.size()][];
        int position = 0;
        for (Bytes argument : arguments) {
            request.set(position++, argument);
        }
        return request;
    }

    /** A request without arguments, for a command that is in no table. */
    public static Request of(CommandEntry entry) {
        return new Request(NO_BYTES, new int[2], null, entry);
    }

    /**
     * A request as a {@link RequestReader} has parsed it. It is resolved at once if that runs no code of a bundle. The
     * command is looked up first, because a reference that the constructor stores needs no write barrier.
     */
    static Request parsed(byte[] array, int[] bounds, KernelCommandTable table, KeyHasher hasher) {
        CommandEntry found = table.findTopLevel(Bytes.wrap(array, bounds[0], bounds[1]));
        if (found == null || found.onlyKey() == 0 || found.subcommands() != null) {
            return new Request(array, bounds, null, null);
        }
        Request request = new Request(array, bounds, table, found);
        request.examine(found, hasher);
        return request;
    }

    @Override
    public int count() {
        return bounds.length >> 1;
    }

    @Override
    public Bytes bytes(int position) {
        return Bytes.wrap(arrays == null ? array : arrays[position], bounds[2 * position], bounds[2 * position + 1]);
    }

    public List<Bytes> asList() {
        return new ArgumentList(this);
    }

    /** Replaces an argument that is no key. */
    public void replace(int position, Bytes argument) {
        if (arrays == null) {
            arrays = new byte[count()][];
            Arrays.fill(arrays, array);
        }
        set(position, argument.copy());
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

    public boolean isPrefetched() {
        return prefetchIndex != NOT_PREFETCHED;
    }

    /** Where the request's first key is in the window that was prefetched for it. */
    public int prefetchIndex() {
        return Byte.toUnsignedInt(prefetchIndex);
    }

    public void setPrefetchIndex(int index) {
        prefetchIndex = (byte) index;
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

    /** Whether the command declares a key at the position. */
    public boolean isKey(int position) {
        return keys == null ? position == onlyKey && position != 0 : keys.contains(position);
    }

    /** The slot of the {@linkplain #isKey key} at the position. */
    public int slotAt(int position) {
        return keys == null ? onlyKeySlot : keys.slot(position);
    }

    /** The hash of the {@linkplain #isKey key} at the position. */
    public long hashAt(int position) {
        return keys == null ? onlyKeyHash : keys.hash(position);
    }

    public List<Key> keys() {
        if (keys == null) {
            return onlyKey == 0 ? List.of() : List.of(keyAt(onlyKey));
        }
        List<Key> found = new ArrayList<>();
        for (int position = 1; position < count(); position++) {
            if (keys.contains(position)) {
                found.add(keyAt(position));
            }
        }
        return found;
    }

    /** The partitions of the keys, with one bit for each. */
    public long partitions() {
        if (onlyKey != 0) {
            return ThreadLocks.partitionOf(onlyKeySlot);
        }
        return keys == null ? 0 : keys.partitions();
    }

    /** Whether the command declares an element that it looks up in its only key, and the request has it. */
    public boolean hasElement() {
        return onlyKey != 0 && entry().elementPosition() != 0 && entry().elementPosition() < count();
    }

    /** The field or member of a request that {@linkplain #hasElement has one}. */
    public Bytes element() {
        int position = entry().elementPosition();
        return command().elementFor(bytes(position < 0 ? count() - 1 : position));
    }

    /** About how many bytes the arguments have. For a client's request it takes constant time. */
    public long size() {
        if (arrays == null) {
            return (long) bounds[bounds.length - 2] + bounds[bounds.length - 1] - bounds[0];
        }
        long size = 0;
        for (int position = 0; position < arrays.length; position++) {
            size += bounds[2 * position + 1];
        }
        return size;
    }

    /** About how much memory a {@link #copy()} takes. */
    public long weight() {
        return REQUEST_OVERHEAD + (long) ARGUMENT_OVERHEAD * count() + size();
    }

    /** The request in arrays of its own, so that keeping it does not keep all that was read with it. */
    public Request copy() {
        Request copy = arrays == null
                ? copyAsOneArray()
                : of(asList().stream().map(Bytes::copy).toList());
        copy.table = table;
        copy.entry = entry;
        copy.wellFormed = wellFormed;
        copy.onlyKey = onlyKey;
        copy.onlyKeySlot = onlyKeySlot;
        copy.onlyKeyHash = onlyKeyHash;
        copy.keys = keys;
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

    /** Whether it is a small, well-formed request of a {@linkplain CommandEntry#isRoutine routine command} of the table. */
    @SuppressWarnings("ReferenceEquality")
    boolean isRoutineIn(KernelCommandTable current) {
        return routine && table == current;
    }

    private void lookUp(KernelCommandTable current, KeyHasher hasher) {
        CommandEntry found = current.find(this);
        entry = found;
        onlyKey = 0;
        keys = null;
        wellFormed = false;
        routine = false;
        if (found != null) {
            examine(found, hasher);
        }
        table = current;
    }

    private void examine(CommandEntry found, KeyHasher hasher) {
        if (!found.command().accepts(count())) {
            return;
        }
        if (found.onlyKey() > 0) {
            Bytes name = bytes(found.onlyKey());
            int slot = HashSlot.of(name);
            onlyKey = (byte) found.onlyKey();
            onlyKeySlot = (short) slot;
            onlyKeyHash = hasher.hash(name, slot);
        } else if (!found.command().keySpecs().isEmpty()) {
            keys = new KeyPositions(this, found.command().keyFinder(), hasher);
        }
        wellFormed = true;
        routine = found.isRoutine() && arrays == null && (array.length < JavaHeap.LARGE || size() < JavaHeap.LARGE);
    }

    private Key keyAt(int position) {
        return new Key(bytes(position), slotAt(position), hashAt(position));
    }

    private void set(int position, Bytes argument) {
        requireNonNull(arrays)[position] = argument.array();
        bounds[2 * position] = argument.offset();
        bounds[2 * position + 1] = argument.length();
    }

    private Request copyAsOneArray() {
        int start = bounds[0];
        int[] moved = bounds.clone();
        for (int index = 0; index < moved.length; index += 2) {
            moved[index] -= start;
        }
        return new Request(Arrays.copyOfRange(array, start, start + (int) size()), moved, null, null);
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
