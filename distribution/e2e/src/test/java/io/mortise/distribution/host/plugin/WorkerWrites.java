package io.mortise.distribution.host.plugin;

import io.mortise.api.Saving;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Component;
import org.slf4j.LoggerFactory;

/** In one version of the probe, writes through a worker: on request, and as the server stops. */
@Component
public final class WorkerWrites implements SystemExtension {

    /** The version of the bundle in which this extension is active. */
    public static final int VERSION = 1004;

    private final boolean active =
            FrameworkUtil.getBundle(WorkerWrites.class).getVersion().getMajor() == VERSION;

    private @Nullable SystemServer server;

    @Override
    public List<Command> commands() {
        return List.of(Family.of("probe")
                        .command("PROBE.WORK", "")
                        .summary("Has a worker increment a key, and returns what it was told.")
                        .arity(1)
                        .handler(call -> call.replyLater(CompletableFuture.supplyAsync(() -> increment("worked"))
                                .thenApply(answer -> reply -> reply.status(answer)))))
                .subList(0, active ? 1 : 0);
    }

    @Override
    public void start(SystemServer started) {
        server = active ? started : null;
    }

    @Override
    public void prepareToStop(Saving saving) {
        increment("prepared");
    }

    @Override
    public void stop() {
        increment("stopped");
    }

    private String increment(String key) {
        if (server == null) {
            return "";
        }
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            String answer = worker.run(List.of(Bytes.of("INCR"), Bytes.of(key)))
                    .toString()
                    .strip();
            LoggerFactory.getLogger(WorkerWrites.class).info("INCR {} gave {}", key, answer);
            return answer;
        }
    }
}
