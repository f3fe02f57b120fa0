package io.mortise.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.core.keyspace.Database;
import java.util.ArrayList;

/** Looks ahead in a pipeline and tells the store what is coming, so that the requests' cache misses overlap. */
final class Prefetch {

    /** More cache misses than a core can overlap, and fewer lines than its first cache holds. */
    private static final int WINDOW = 64;

    private Prefetch() {}

    /** Resolves the requests that come next, and has their keys fetched. That needs no lock. */
    static void keys(Desk desk, ClientSession session, Request first) {
        Key[] keys = new Key[WINDOW];
        int count = 0;
        Request runStart = null;
        Request request = first;
        for (int seen = 0; request != null && seen < WINDOW && count < WINDOW; seen++, request = request.next) {
            desk.resolve(request);
            Bytes element = request.element();
            if (element != null && runStart != null && runStart.onlyKey().equals(request.onlyKey())) {
                extendRun(runStart, element);
                continue;
            }
            runStart = element == null ? null : request;
            for (int position = 1; position < request.keyLimit() && count < WINDOW; position++) {
                Key key = request.keyAt(position);
                if (key != null) {
                    keys[count++] = key;
                }
            }
        }
        if (count > 1) {
            database(desk, session).contents().store().prefetch(keys, count);
        }
    }

    /** Has the elements of a run of requests on one key fetched, once the first of them has locked that key. */
    static void elements(Desk desk, ClientSession session, Request request) {
        if (request.elementsAhead != null && request.element() != null) {
            desk.step().prefetch(database(desk, session), request.onlyKey(), request.elementsAhead);
        }
    }

    private static void extendRun(Request start, Bytes element) {
        if (start.elementsAhead == null) {
            start.elementsAhead = new ArrayList<>(WINDOW / 4);
            start.elementsAhead.add(requireNonNull(start.element()));
        }
        start.elementsAhead.add(element);
    }

    private static Database database(Desk desk, ClientSession session) {
        return desk.dispatch().databases.get(session.database());
    }
}
