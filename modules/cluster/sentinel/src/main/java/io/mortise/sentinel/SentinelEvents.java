package io.mortise.sentinel;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Guard;
import io.mortise.coordination.Address;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each event to the log and to the Pub/Sub channel of its name. A warning also goes to the notification script. A
 * separate thread publishes the events, because the sentinel's monitor must not be held while waiting for the gate.
 */
final class SentinelEvents {

    private static final Logger LOG = LoggerFactory.getLogger(SentinelEvents.class);

    private final ScriptRunner scripts;
    private final BlockingQueue<List<Bytes>> unpublished = new LinkedBlockingQueue<>();
    private volatile long publisher = -1;

    SentinelEvents(ScriptRunner scripts) {
        this.scripts = scripts;
    }

    static String format(Address address) {
        return address.host() + " " + address.port();
    }

    void notice(String type, Object subject) {
        LOG.info("{} {}", type, subject);
        queue(type, subject);
    }

    void warn(String type, Object subject, PrimaryOptions policy) {
        LOG.warn("{} {}", type, subject);
        queue(type, subject);
        scripts.run(policy.text(PrimaryOptions.NOTIFICATION_SCRIPT), List.of(type, subject.toString()));
    }

    private void queue(String type, Object subject) {
        unpublished.add(List.of(Bytes.of("PUBLISH"), Bytes.of(type), Bytes.of(subject.toString())));
    }

    /** Keeps clients from publishing, since others would take their messages for events. */
    Subscription reserveChannels(SystemServer server) {
        return server.guard(new Guard() {
            @Override
            public @Nullable String refusal(Attempt attempt) {
                boolean forged = attempt.command().name().equals("publish")
                        && attempt.session().id() != publisher;
                return forged ? "ERR Only the sentinel itself publishes on its channels." : null;
            }
        });
    }

    /** Publishes until it is interrupted. */
    void publish(SystemServer server) {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            publisher = worker.session().id();
            while (!server.isStopping()) {
                worker.run(unpublished.take());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
