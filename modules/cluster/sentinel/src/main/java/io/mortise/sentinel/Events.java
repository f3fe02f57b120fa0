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
 * Sends events to the log, to the channel of their name and, if they are warnings, to the notification script. They are
 * published on a thread of their own, since the sentinel's lock must not be held while waiting for the server's.
 */
final class Events {

    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    private final Scripts scripts;
    private final BlockingQueue<List<Bytes>> unpublished = new LinkedBlockingQueue<>();
    private volatile long publisher = -1;

    Events(Scripts scripts) {
        this.scripts = scripts;
    }

    static String spell(Address address) {
        return address.host() + " " + address.port();
    }

    void notice(String type, Object subject) {
        LOG.info("{} {}", type, subject);
        queue(type, subject);
    }

    void warn(String type, Object subject, Policy policy) {
        LOG.warn("{} {}", type, subject);
        queue(type, subject);
        scripts.run(policy.text(Policy.NOTIFICATION_SCRIPT), List.of(type, subject.toString()));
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
