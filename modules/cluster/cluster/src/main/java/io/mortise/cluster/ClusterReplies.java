package io.mortise.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.MigrationMark;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Member;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the replies of {@code CLUSTER INFO}, {@code NODES}, {@code SLOTS}, {@code SHARDS} and the like from one view.
 */
final class ClusterReplies {

    private final ClusterSettings settings;
    private final Member raft;
    private final SlotTable table;
    private final Heartbeats heartbeats;
    private final ClusterView view;
    private final Topology topology;
    private final EndpointFormat endpoints;
    private final Reply reply;

    ClusterReplies(
            ClusterSettings settings,
            Member raft,
            SlotTable table,
            Heartbeats heartbeats,
            EndpointFormat endpoints,
            Reply reply) {
        this.settings = settings;
        this.raft = raft;
        this.table = table;
        this.heartbeats = heartbeats;
        this.endpoints = endpoints;
        this.reply = reply;
        this.view = table.view();
        this.topology = view.topology();
    }

    void info() {
        StringBuilder text = new StringBuilder();
        ClusterState.fields(table, raft, heartbeats).forEach((name, value) -> text.append(name + ":" + value + "\r\n"));
        reply.verbatim(Bytes.of(text.toString()));
    }

    void nodes() {
        reply.verbatim(Bytes.of(shardsInOrder()
                .flatMap(shard -> members(shard).stream())
                .map(member -> line(member) + "\n")
                .collect(Collectors.joining())));
    }

    void replicas(String id) {
        Shard shard = topology.shardOf(topology.node(id));
        if (!shard.primary().equals(id)) {
            throw new ClusterException("ERR The specified node is not a master");
        }
        reply.bulks(topology.replicasOf(shard).stream()
                .map(this::line)
                .map(Bytes::of)
                .toList());
    }

    void failureReports(String id) {
        reply.oneOrZero(topology.node(id).failed());
    }

    /** Replicas that lag are left out, since clients read from those that are listed. */
    void slots() {
        Map<SlotSet.Range, Shard> ranges = new TreeMap<>(Comparator.comparingInt(SlotSet.Range::first));
        shardsInOrder().forEach(shard -> shard.slots().ranges().forEach(range -> ranges.put(range, shard)));
        reply.array(ranges.size());
        ranges.forEach((range, shard) -> {
            List<Node> servers = members(shard).stream()
                    .filter(member -> isPrimary(member) || (isInSync(member) && !member.failed()))
                    .toList();
            reply.array(2L + servers.size());
            reply.integer(range.first());
            reply.integer(range.last());
            servers.forEach(this::writeServer);
        });
    }

    void shards() {
        reply.array(topology.shards().size());
        shardsInOrder().forEach(shard -> {
            List<SlotSet.Range> ranges = shard.slots().ranges();
            reply.map(2);
            reply.bulk("slots");
            reply.array(2L * ranges.size());
            for (SlotSet.Range range : ranges) {
                reply.integer(range.first());
                reply.integer(range.last());
            }
            reply.bulk("nodes");
            reply.array(members(shard).size());
            members(shard).forEach(this::writeMember);
        });
    }

    void links() {
        List<Node> others = shardsInOrder()
                .flatMap(shard -> members(shard).stream())
                .filter(other -> !other.equals(view.me()) && heartbeats.isResponsive(other))
                .toList();
        reply.array(2L * others.size());
        for (Node other : others) {
            for (String direction : List.of("to", "from")) {
                Map<String, Object> fields = new LinkedHashMap<>();
                fields.put("direction", direction);
                fields.put("node", other.id());
                fields.put("create-time", heartbeats.knownSince(other));
                write(fields);
            }
        }
    }

    private String line(Node member) {
        Shard shard = topology.shardOf(member);
        NodeEndpoint endpoint = member.endpoint();
        boolean isMe = member.equals(view.me());
        boolean silent = heartbeats.isSilent(member);
        StringJoiner line = new StringJoiner(" ");
        line.add(member.id());
        line.add(endpoint.host() + ":" + endpoints.port(member) + "@" + endpoint.busPort()
                + (endpoint.hostname().isEmpty() ? "" : "," + endpoint.hostname()));
        line.add((isMe ? "myself," : "")
                + (isPrimary(member) ? "master" : "slave")
                + (member.failed() && !isMe ? ",fail" : silent ? ",fail?" : "")
                + (isMe && settings.noFailover.get() ? ",nofailover" : ""));
        line.add(isPrimary(member) ? "-" : shard.primary());
        line.add("0").add(Long.toString(isMe ? 0 : System.currentTimeMillis() - heartbeats.silenceOf(member)));
        line.add(Long.toString(shard.epoch())).add(silent ? "disconnected" : "connected");
        if (isPrimary(member) && !shard.slots().isEmpty()) {
            line.add(shard.slots().toString());
        }
        if (isMe && isPrimary(member)) {
            addMoves(line, shard.migrating(), "->-");
            addMoves(line, shard.importing(), "-<-");
        }
        return line.toString();
    }

    private void addMoves(StringJoiner line, Map<Integer, MigrationMark> moves, String arrow) {
        new TreeMap<>(moves)
                .forEach((slot, move) -> line.add(
                        "[" + slot + arrow + topology.shard(move.peer()).primary() + "]"));
    }

    private void writeServer(Node server) {
        String endpoint = endpoints.endpoint(server);
        reply.array(4);
        reply.bulkOrNil(endpoint == null ? null : Bytes.of(endpoint));
        reply.integer(endpoints.port(server));
        reply.bulk(server.id());
        Map<String, Object> others = new LinkedHashMap<>();
        if (endpoints.type() != ClusterSettings.EndpointType.IP) {
            others.put("ip", endpoints.host(server));
        }
        if (endpoints.type() != ClusterSettings.EndpointType.HOSTNAME
                && !server.endpoint().hostname().isEmpty()) {
            others.put("hostname", server.endpoint().hostname());
        }
        write(others);
    }

    private void writeMember(Node member) {
        NodeEndpoint endpoint = member.endpoint();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("id", member.id());
        if (endpoint.port() != 0) {
            fields.put("port", endpoint.port());
        }
        if (endpoint.tlsPort() != 0) {
            fields.put("tls-port", endpoint.tlsPort());
        }
        fields.put("ip", endpoints.host(member));
        fields.put("endpoint", requireNonNullElse(endpoints.endpoint(member), ""));
        if (!endpoint.hostname().isEmpty()) {
            fields.put("hostname", endpoint.hostname());
        }
        fields.put("role", isPrimary(member) ? "master" : "replica");
        fields.put("replication-offset", heartbeats.offsetOf(member));
        fields.put("health", member.failed() ? "fail" : isInSync(member) ? "online" : "loading");
        write(fields);
    }

    private void write(Map<String, Object> fields) {
        reply.map(fields.size());
        fields.forEach((name, value) -> {
            reply.bulk(name);
            if (value instanceof Number number) {
                reply.integer(number.longValue());
            } else {
                reply.bulk(value.toString());
            }
        });
    }

    private Stream<Shard> shardsInOrder() {
        return topology.shards().values().stream()
                .sorted(Comparator.comparingInt((Shard shard) ->
                                shard.slots().stream().findFirst().orElse(Key.SLOTS))
                        .thenComparing(Shard::id));
    }

    /** The primary first. */
    private List<Node> members(Shard shard) {
        return Stream.concat(Stream.of(topology.primaryOf(shard)), topology.replicasOf(shard).stream())
                .toList();
    }

    private boolean isPrimary(Node member) {
        return topology.shardOf(member).primary().equals(member.id());
    }

    private boolean isInSync(Node member) {
        return topology.shardOf(member).inSync().contains(member.id());
    }
}
