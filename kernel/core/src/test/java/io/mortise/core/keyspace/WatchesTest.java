package io.mortise.core.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WatchesTest {

    private static final Key KEY = new Key(Bytes.of("k"), 0, 0);

    private final Watches watches = new Watches();
    private final List<String> history = new CopyOnWriteArrayList<>();
    private final Watches.Watcher watcher = this::letTheRemovalOvertake;
    private final Thread remover = new Thread(() -> {
        watches.remove(KEY, watcher);
        history.add("removed");
    });

    @Test
    void aWatcherIsNotToldAfterItsWatchHasBeenRemoved() throws InterruptedException {
        watches.add(KEY, watcher);

        watches.breakOn(KEY);
        remover.join();

        assertThat(history).containsExactly("told", "removed");
    }

    private void letTheRemovalOvertake() {
        remover.start();
        while (remover.getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
        }
        history.add("told");
    }
}
