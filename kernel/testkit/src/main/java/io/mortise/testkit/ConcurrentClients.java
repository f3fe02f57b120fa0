package io.mortise.testkit;

import io.mortise.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;

/** Clients that act at the same time, each on its own thread and connection. */
public final class ConcurrentClients {
    private static final int TURNS = 150;

    private final TestServer server;
    private final int turns;
    private final List<BiConsumer<RespClient, Random>> actors = new ArrayList<>();

    public ConcurrentClients(TestServer server) {
        this(server, TURNS);
    }

    public ConcurrentClients(TestServer server, int turns) {
        this.server = server;
        this.turns = turns;
    }

    /** Adds clients that each take this turn again and again. */
    public ConcurrentClients add(int clients, BiConsumer<RespClient, Random> turn) {
        for (int added = 0; added < clients; added++) {
            actors.add(turn);
        }
        return this;
    }

    /** Runs all clients to their end, and fails if one did. */
    public void run() throws InterruptedException, ExecutionException {
        CyclicBarrier start = new CyclicBarrier(actors.size());
        List<Callable<Void>> tasks = new ArrayList<>();
        for (BiConsumer<RespClient, Random> actor : actors) {
            Random random = new Random(tasks.size());
            tasks.add(() -> {
                start.await();
                try (RespClient client = server.connect()) {
                    for (int turn = 0; turn < turns; turn++) {
                        actor.accept(client, random);
                    }
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
        try {
            for (Future<Void> result : threads.invokeAll(tasks)) {
                result.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
