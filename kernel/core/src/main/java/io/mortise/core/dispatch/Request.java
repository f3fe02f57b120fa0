package io.mortise.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import io.mortise.core.keyspace.Keys;
import io.mortise.core.table.Route;
import io.mortise.core.table.Table;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request's words, and, once it is resolved against a command table, its route and keys. */
final class Request implements Arguments {

    private static final Key[] NO_KEYS = {};

    /** About what a word costs on the heap besides its bytes. */
    private static final int WORD_OVERHEAD = 48;

    /** The same for a request besides its words. */
    private static final int REQUEST_OVERHEAD = 64;

    private final Bytes[] words;
    private @Nullable Table table;
    private @Nullable Route route;

    /** The key at each position that has one. */
    private @Nullable Key[] keys = NO_KEYS;

    /** The next request of the same pipeline. */
    @Nullable
    Request next;

    /** On the first of several requests for elements of one key, all those elements. */
    @Nullable
    List<Bytes> elementsAhead;

    /** What the request first blocked on, whose deadline stays in force. */
    @Nullable
    Wait firstWait;

    Request(Bytes[] words) {
        this.words = words;
    }

    /** A request for a command that is in no table. */
    Request(Bytes[] words, Route route) {
        this(words);
        this.route = route;
    }

    Request(List<Bytes> words) {
        this(words.toArray(Bytes[]::new));
    }

    @Override
    public int count() {
        return words.length;
    }

    @Override
    public Bytes bytes(int position) {
        return words[position];
    }

    void replace(int position, Bytes word) {
        words[position] = word.copy();
    }

    boolean isResolved() {
        return table != null;
    }

    /** The route in that table, whatever the arity. The keys are found only if the arity fits. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Route resolve(Table current, Keys derivation) {
        if (table != current) {
            route = current.route(this);
            keys = NO_KEYS;
            if (route != null && route.command().accepts(words.length)) {
                findKeys(route, derivation);
            }
            table = current;
        }
        return route;
    }

    /** The route of a request that has been resolved and checked. */
    Route route() {
        return requireNonNull(route);
    }

    /** The route that the request was last resolved to, if any. */
    @Nullable
    Route knownRoute() {
        return route;
    }

    /** The element that the request looks up in its one key, if its command declares one. */
    @Nullable
    Bytes element() {
        int position = route == null || route.onlyKey() == 0 || keys.length == 0
                ? 0
                : route.command().elementPosition();
        return position == 0 || position >= words.length ? null : words[position < 0 ? words.length - 1 : position];
    }

    /** The key of a request that has an {@link #element()}. */
    Key onlyKey() {
        return requireNonNull(keys[keys.length - 1]);
    }

    /** No key stands at or after this position. */
    int keyLimit() {
        return keys.length;
    }

    @Nullable
    Key keyAt(int position) {
        return position < keys.length ? keys[position] : null;
    }

    List<Key> keys() {
        return Arrays.stream(keys).filter(Objects::nonNull).toList();
    }

    /** The request, resolved as it is, in arrays of its own: keeping it does not keep all that was read with it. */
    Request copy() {
        Request copy = new Request(new Bytes[words.length]);
        copy.table = table;
        copy.route = route;
        copy.keys = new Key[keys.length];
        for (int position = 0; position < words.length; position++) {
            copy.words[position] = words[position].copy();
            Key key = keyAt(position);
            if (key != null) {
                copy.keys[position] = new Key(copy.words[position], key.slot(), key.hash());
            }
        }
        return copy;
    }

    /** A view of the words, from which {@link #of} gets this request back without resolving it again. */
    List<Bytes> words() {
        return new Words(this);
    }

    static Request of(List<Bytes> words) {
        return words instanceof Words view ? view.request : new Request(words);
    }

    /** About how much memory it takes. */
    long weight() {
        long weight = REQUEST_OVERHEAD;
        for (Bytes word : words) {
            weight += WORD_OVERHEAD + word.length();
        }
        return weight;
    }

    private void findKeys(Route found, Keys derivation) {
        int onlyKey = found.onlyKey();
        if (onlyKey > 0) {
            keys = new Key[onlyKey + 1];
            keys[onlyKey] = derivation.of(words[onlyKey]);
        } else if (!found.command().keySpecs().isEmpty()) {
            keys = new Key[words.length];
            found.command().keyFinder().find(this, position -> keys[position] = derivation.of(words[position]));
        }
    }

    private static final class Words extends AbstractList<Bytes> {

        private final Request request;

        Words(Request request) {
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
