package io.mortise.core.table;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Routes by their word in either letter case: a sparse table with linear probing, searched without allocation. */
final class Routes {

    private final List<Route> sorted;
    private final @Nullable Route[] slots;
    private final int longestWord;

    Routes(Collection<Route> routes) {
        sorted = routes.stream().sorted(Comparator.comparing(Route::word)).toList();
        slots = new Route[Integer.highestOneBit(8 * routes.size() + 1)];
        longestWord =
                routes.stream().mapToInt(route -> route.word().length()).max().orElse(0);
        for (Route route : sorted) {
            int slot = home(Bytes.of(route.word()));
            while (slots[slot] != null) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = route;
        }
    }

    @Nullable
    Route find(Bytes word) {
        if (word.length() > longestWord) {
            return null;
        }
        for (int slot = home(word); ; slot = (slot + 1) & (slots.length - 1)) {
            Route route = slots[slot];
            if (route == null || word.is(route.word())) {
                return route;
            }
        }
    }

    List<Command> commands() {
        return sorted.stream().map(Route::command).toList();
    }

    private int home(Bytes word) {
        int hash = 0;
        for (int index = 0; index < word.length(); index++) {
            hash = 31 * hash + (word.array()[word.offset() + index] | ('a' - 'A'));
        }
        return hash & (slots.length - 1);
    }
}
