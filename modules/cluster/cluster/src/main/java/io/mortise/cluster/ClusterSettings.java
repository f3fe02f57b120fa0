package io.mortise.cluster;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.function.Function;

/** The {@code cluster-*} settings. {@code cluster-enabled} is the kernel's. */
final class ClusterSettings {

    static final int BUS_PORT_OFFSET = 10000;
    private static final int HIGHEST_PORT = 65535;
    private static final int LONGEST_NAME = 255;

    final Setting<String> file = Setting.of("cluster-config-file", Format.text(), "nodes.conf")
            .summary("The file that holds the node's id. The Raft log is in a folder of that name plus `.raft`.")
            .fixed();
    final Setting<Long> busPort = port("cluster-port")
            .summary("The port for other nodes; 0 is the client port plus 10000.")
            .fixed();
    final Setting<Long> nodeTimeout = Setting.of(
                    "cluster-node-timeout", Format.integer(100, Integer.MAX_VALUE), "15000")
            .summary("The milliseconds of silence after which a node counts as failed.");
    final Setting<WriteAck> writeAck = Setting.of("cluster-write-ack", Format.choice(WriteAck.class), "in-sync")
            .summary("Whether a reply waits for the in-sync replicas, or, with `async`, for none.");
    final Setting<Boolean> requireFullCoverage = Setting.of("cluster-require-full-coverage", Format.yesOrNo(), "yes")
            .summary("Whether no slot is served while some slot cannot be.");
    final Setting<Boolean> readsWhenDown = Setting.of("cluster-allow-reads-when-down", Format.yesOrNo(), "no")
            .summary("Whether a node serves reads of its slots while the cluster is down.");
    final Setting<Boolean> shardChannelsWhenDown = Setting.of(
                    "cluster-allow-pubsubshard-when-down", Format.yesOrNo(), "yes")
            .summary("Whether a node serves its shard channels while the cluster is down.");
    final Setting<Boolean> noFailover = Setting.of("cluster-replica-no-failover", Format.yesOrNo(), "no")
            .summary("Whether a replica leaves a silent primary alone.")
            .alias("cluster-slave-no-failover");
    final Setting<EndpointType> endpointType = Setting.of(
                    "cluster-preferred-endpoint-type", Format.choice(EndpointType.class), "ip")
            .summary("How redirections and `CLUSTER SLOTS` name a node.");
    final Setting<String> announcedHost = name("cluster-announce-ip", "[\\w.:%-]*")
            .summary("The address at which clients and nodes reach this one; empty is where the others see it.");
    final Setting<Long> announcedPort =
            port("cluster-announce-port").summary("The client port to announce; 0 is `port`.");
    final Setting<Long> announcedTlsPort =
            port("cluster-announce-tls-port").summary("The TLS port to announce; 0 is `tls-port`.");
    final Setting<Long> announcedBusPort =
            port("cluster-announce-bus-port").summary("The bus port to announce; 0 is the one that it listens on.");
    final Setting<String> hostname =
            name("cluster-announce-hostname", "[A-Za-z0-9.-]*").summary("The host name to announce to clients.");
    final Setting<String> label = name("cluster-announce-human-nodename", "[\\w.:/@+-]*")
            .summary("The name by which the nodes' logs speak of this one.");

    List<Setting<?>> all() {
        return List.of(
                file,
                busPort,
                nodeTimeout,
                writeAck,
                requireFullCoverage,
                readsWhenDown,
                shardChannelsWhenDown,
                noFailover,
                endpointType,
                announcedHost,
                announcedPort,
                announcedTlsPort,
                announcedBusPort,
                hostname,
                label,
                withoutEffect("cluster-allow-replica-migration", Format.yesOrNo(), "yes"),
                withoutEffect("cluster-migration-barrier", Format.integer(0, Integer.MAX_VALUE), "1"),
                withoutEffect("cluster-link-sendbuf-limit", Format.memory(0, Long.MAX_VALUE), "0"),
                withoutEffect("cluster-replica-validity-factor", Format.integer(0, Integer.MAX_VALUE), "10")
                        .alias("cluster-slave-validity-factor"));
    }

    boolean waitsForReplicas() {
        return writeAck.get() == WriteAck.IN_SYNC;
    }

    /** The port that the bus listens on. */
    int busPort(SystemServer server) throws StartupException {
        if (busPort.get() != 0) {
            return busPort.get().intValue();
        }
        int clientPort = server.tls().forCluster() ? server.tls().port() : plainPort(server);
        if (clientPort <= 0 || clientPort + BUS_PORT_OFFSET > HIGHEST_PORT) {
            throw new StartupException("A cluster node needs 'cluster-port', or a client port from 1 to "
                    + (HIGHEST_PORT - BUS_PORT_OFFSET) + " to which it can add " + BUS_PORT_OFFSET);
        }
        return clientPort + BUS_PORT_OFFSET;
    }

    /** The endpoint to announce. {@code seenAt} is the host at which the other nodes see this one. */
    NodeEndpoint endpoint(SystemServer server, int bus, String seenAt) {
        return new NodeEndpoint(
                announcedHost.get().isEmpty() ? seenAt : announcedHost.get(),
                either(announcedPort, plainPort(server)),
                either(announcedTlsPort, server.tls().port()),
                either(announcedBusPort, bus),
                hostname.get(),
                label.get());
    }

    private static int plainPort(SystemServer server) {
        Setting<?> port = server.settings().find("port");
        return port != null && port.get() instanceof Number number ? Math.max(0, number.intValue()) : 0;
    }

    private static int either(Setting<Long> announced, int real) {
        return announced.get() != 0 ? announced.get().intValue() : Math.max(0, real);
    }

    private static Setting<Long> port(String name) {
        return Setting.of(name, Format.integer(0, HIGHEST_PORT), "0");
    }

    /**
     * A setting limited to the pattern, because its value appears unquoted in {@code CLUSTER NODES}, errors and logs.
     */
    private static Setting<String> name(String name, String pattern) {
        Function<String, String> parser = text -> {
            if (text.length() > LONGEST_NAME || (!text.isEmpty() && !text.matches(pattern))) {
                throw new SettingException("argument must be at most " + LONGEST_NAME + " characters of " + pattern);
            }
            return text;
        };
        return Setting.of(name, Format.of(parser, text -> text), "");
    }

    private static <T> Setting<T> withoutEffect(String name, Format<T> format, String defaultText) {
        return Setting.of(name, format, defaultText)
                .summary("Accepted for the sake of `redis.conf`; it has no effect.")
                .withoutEffect();
    }

    enum WriteAck {
        IN_SYNC,
        ASYNC
    }

    enum EndpointType {
        IP,
        HOSTNAME,
        UNKNOWN_ENDPOINT
    }
}
