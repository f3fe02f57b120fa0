package io.mortise.connection;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code CLIENT CAPA REDIRECT}: a standalone replica sends such a client to its primary, with {@code -REDIRECT}, so the
 * client follows a failover without a sentinel. The guard is installed when the first client asks for it.
 */
final class ReplicaRedirection implements Guard {

    /** The letter in {@link Attribute#CAPABILITIES}. */
    static final String CAPABILITY = "r";

    /** The letter in {@link Attribute#FLAGS} after {@code READONLY}. */
    private static final String READS_FROM_REPLICAS = "r";

    /** After the access rules, and before a replica's own {@code -READONLY} and {@code -MASTERDOWN}. */
    private static final int RANK = 50;

    private @Nullable Subscription installed;
    private volatile @Nullable Server server;

    List<Command> commands() {
        return List.of(Family.CONNECTION
                .command("CLIENT CAPA", "capability...")
                .summary("Announces what the client can handle. After REDIRECT, a replica sends it to the primary.")
                .arity(-3)
                .flags(Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.ALLOW_BUSY)
                .handler(this::announce));
    }

    /** Serves the clients that announced the capability to an earlier version of this bundle. */
    void start(SystemServer started) {
        if (started.sessions().all().stream().anyMatch(ReplicaRedirection::isCapable)) {
            install(started);
        }
    }

    synchronized void stop() {
        Optional.ofNullable(installed).ifPresent(Subscription::close);
    }

    /** An unknown capability is ignored, so that a newer client works too. */
    private void announce(Call call) {
        if (call.countFrom(2, capability -> capability.is("REDIRECT")) > 0) {
            Attribute.CAPABILITIES.set(SystemSession.of(call), CAPABILITY);
            install(call.server());
        }
        call.reply().ok();
    }

    private synchronized void install(Server running) {
        if (installed == null && !running.isClustered()) {
            server = running;
            installed = running.guard(this);
        }
    }

    @Override
    public @Nullable String refusal(Attempt attempt) {
        Server running = requireNonNull(server);
        SystemSession session = SystemSession.of(attempt);
        if (!running.isReplica() || attempt.caller() != null || !isCapable(session)) {
            return null;
        }
        Command command = attempt.command();
        boolean redirectsReads = !Attribute.FLAGS.of(session).contains(READS_FROM_REPLICAS);
        if (!command.isWrite(attempt) && !(redirectsReads && command.has(Flag.READ_ONLY))) {
            return null;
        }
        Setting<?> primary = running.settings().find("replicaof");
        return primary == null || primary.text().isEmpty()
                ? null
                : "REDIRECT " + primary.text().replace(' ', ':');
    }

    @Override
    public int rank() {
        return RANK;
    }

    private static boolean isCapable(SystemSession session) {
        return Attribute.CAPABILITIES.of(session).contains(CAPABILITY);
    }
}
