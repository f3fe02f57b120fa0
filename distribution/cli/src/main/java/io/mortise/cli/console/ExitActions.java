package io.mortise.cli.console;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What has to be done if Ctrl-C or SIGTERM ends the program. Only {@code main} may install a shutdown hook, and runs these in it. */
public final class ExitActions {
    private final List<Runnable> actions = new CopyOnWriteArrayList<>();

    public void add(Runnable action) {
        actions.add(action);
    }

    public void remove(Runnable action) {
        actions.remove(action);
    }

    public void runAll() {
        actions.forEach(Runnable::run);
    }
}
