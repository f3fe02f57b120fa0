package io.mortise.replication;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.replication.service.Replication.Address;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bundle's settings. */
final class ReplicationSettings {

    private static final Format<Long> COUNT = Format.integer(0, Integer.MAX_VALUE);
    private static final Format<Long> SECONDS = Format.integer(1, Integer.MAX_VALUE);
    private static final Format<Long> PORT = Format.integer(0, 0xFFFF);

    /** What a name or an address is made of. Anything else could break a line of {@code INFO} or of a config file. */
    private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,255}");

    final Setting<Optional<Address>> primary = Setting.of(
                    "replicaof",
                    new Format<>(ReplicationSettings::parsePrimary, ReplicationSettings::print, Format.Shape.WORDS),
                    "")
            .summary("The host and port of the server to be a replica of; `REPLICAOF` changes it.")
            .alias("slaveof")
            .fixed();
    final Setting<String> user = Setting.of("masteruser", Format.text(), "")
            .summary("The user as whom a replica logs in to its primary.")
            .alias("primaryuser")
            .secret();
    final Setting<String> password = Setting.of("masterauth", Format.text(), "")
            .summary("The password with which a replica logs in to its primary.")
            .alias("primaryauth")
            .secret();
    final Setting<Boolean> readOnly =
            ofReplica("read-only", Format.yesOrNo(), "yes").summary("Whether a replica refuses its clients' writes.");
    final Setting<Boolean> servesStale = ofReplica("serve-stale-data", Format.yesOrNo(), "yes")
            .summary("Whether a replica answers while it has no link to its primary.");
    final Setting<Long> priority = ofReplica("priority", COUNT, "100")
            .summary("A sentinel promotes the replica with the lowest number, but never one with 0.");
    final Setting<String> announcedHost = ofReplica(
                    "announce-ip", Format.of(text -> text.isEmpty() ? text : host(text), text -> text), "")
            .summary("The address that a replica tells its primary, in place of the connection's.");
    final Setting<Long> announcedPort = ofReplica("announce-port", PORT, "0")
            .summary("The port that a replica tells its primary; 0 for the one that it listens on.");
    final Setting<Boolean> announced = Setting.of("replica-announced", Format.yesOrNo(), "yes")
            .summary("Whether sentinels tell clients of this replica.");
    final Setting<Long> backlogSize = Setting.of("repl-backlog-size", Format.memory(1, Long.MAX_VALUE), "10mb")
            .summary("How much of the stream is kept, so that a replica can go on after a break without a full sync.");
    final Setting<Long> backlogTtl = Setting.of("repl-backlog-ttl", COUNT, "3600")
            .summary("The seconds without any replica after which a primary drops that backlog; 0 is never.");
    final Setting<Long> timeout = Setting.of("repl-timeout", SECONDS, "60")
            .summary("The seconds of silence after which either side closes a link.");
    final Setting<Long> pingPeriod = Setting.of("repl-ping-replica-period", SECONDS, "10")
            .summary("The seconds between a primary's pings to its replicas.")
            .alias("repl-ping-slave-period");
    final Setting<Long> minReplicas = Setting.of("min-replicas-to-write", COUNT, "0")
            .summary("A primary with fewer replicas that keep up refuses writes.")
            .alias("min-slaves-to-write");
    final Setting<Long> maxLag = Setting.of("min-replicas-max-lag", COUNT, "10")
            .summary("A replica keeps up if it has acknowledged within that many seconds; 0 switches the check off.")
            .alias("min-slaves-max-lag");
    final Setting<Long> shutdownTimeout = Setting.of("shutdown-timeout", COUNT, "10")
            .summary("The most seconds that a stop waits for the replicas to acknowledge every write.");

    final Setting<WriteAck> sentinelWriteAck = Setting.of(
                    "sentinel-write-ack", Format.choice(WriteAck.class), "in-sync")
            .summary(
                    "Whether a primary under Mortise's sentinels waits for its in-sync replicas, or, with `async`, for none.");

    final Setting<Long> sentinelAbsence = Setting.of("sentinel-absence-timeout", SECONDS, "60")
            .summary(
                    "The seconds without any sentinel after which a primary and its in-sync replicas go back to plain replication.");

    List<Setting<?>> all() {
        return List.of(
                primary,
                user,
                password,
                readOnly,
                servesStale,
                priority,
                announcedHost,
                announcedPort,
                announced,
                backlogSize,
                backlogTtl,
                timeout,
                pingPeriod,
                minReplicas,
                maxLag,
                shutdownTimeout,
                sentinelWriteAck,
                sentinelAbsence);
    }

    long timeoutMillis() {
        return TimeUnit.SECONDS.toMillis(timeout.get());
    }

    boolean needsReplicas() {
        return minReplicas.get() > 0 && maxLag.get() > 0;
    }

    /** Keeps {@code replicaof} true, for {@code CONFIG GET} and {@code CONFIG REWRITE}. */
    void notePrimary(@Nullable Address address) {
        primary.assign(print(Optional.ofNullable(address)));
    }

    static boolean isHost(String text) {
        return HOST.matcher(text).matches();
    }

    private static <T> Setting<T> ofReplica(String name, Format<T> format, String defaultText) {
        return Setting.of("replica-" + name, format, defaultText).alias("slave-" + name);
    }

    private static Optional<Address> parsePrimary(String text) {
        List<String> words = Format.words().parse(text);
        if (words.isEmpty() || String.join(" ", words).equalsIgnoreCase("no one")) {
            return Optional.empty();
        }
        if (words.size() != 2) {
            throw new SettingException("it takes a host and a port");
        }
        return Optional.of(
                new Address(host(words.get(0)), PORT.parse(words.get(1)).intValue()));
    }

    private static String host(String text) {
        if (!isHost(text)) {
            throw new SettingException("that is no host name or address");
        }
        return text;
    }

    private static String print(Optional<Address> address) {
        return address.map(known -> known.host() + " " + known.port()).orElse("");
    }

    enum WriteAck {
        IN_SYNC,
        ASYNC
    }
}
