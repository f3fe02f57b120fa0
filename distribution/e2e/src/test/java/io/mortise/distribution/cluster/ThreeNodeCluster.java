package io.mortise.distribution.cluster;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.RequestSyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A small cluster: {@code a} has the first half of the slots, {@code b} the second, and {@code r} replicates {@code a}. */
final class ThreeNodeCluster {

    private static final Pattern STEP = Pattern.compile("(\\w+)(?:([:<>])|\\? (\\S+)) ?(.*)");

    final ProxiedNode a;
    final ProxiedNode b;
    final ProxiedNode r;

    /** Mortise's nodes are on three different engines. */
    ThreeNodeCluster(Testbed testbed, Product product) {
        a = add(testbed, "a", product, "heap");
        b = add(testbed, "b", product, "chronicle");
        r = add(testbed, "r", product, "mapdb");
        Testbed.start(all());
        ClusterNodes.require(a, "CLUSTER", "ADDSLOTSRANGE", 0, 8191);
        ClusterNodes.require(b, "CLUSTER", "ADDSLOTSRANGE", 8192, 16383);
        ClusterNodes.require(a, "CLUSTER", "MEET", "127.0.0.1", b.port());
        ClusterNodes.require(a, "CLUSTER", "MEET", "127.0.0.1", r.port());
        Await.until(
                "r is a replica",
                ClusterNodes.PATIENCE,
                () -> !ClusterNodes.call(r, "CLUSTER", "REPLICATE", ClusterNodes.id(a))
                        .isError());
        ClusterNodes.awaitInfo(all(), "state", "ok");
        ClusterNodes.require(a, "SET", "{c}first", "x");
        for (ProxiedNode node : all()) {
            Await.until(node + " lists r", ClusterNodes.PATIENCE, () -> {
                ClusterNodes.call(a, "INCR", "{c}offset"); // Redis lists a replica only once its offset has moved.
                return ClusterNodes.require(node, "CLUSTER", "SLOTS").toString().contains(ClusterNodes.id(r));
            });
        }
        ClusterNodes.require(a, "DEL", "{c}first", "{c}offset");
    }

    List<ProxiedNode> all() {
        return List.of(a, b, r);
    }

    /** Waits until one of {@code a} and {@code r} leads and the other could take over, and returns their shard. */
    Shard awaitWholeShard() {
        Shard shard = new Shard(List.of(a, r), "{c}");
        Await.until("the shard is whole", ClusterNodes.PATIENCE, shard::isWhole);
        return shard;
    }

    /** Marks a slot as moving from {@code a} to {@code b}. */
    void beginMove(long slot) {
        ClusterNodes.require(b, "CLUSTER", "SETSLOT", slot, "IMPORTING", ClusterNodes.id(a));
        ClusterNodes.require(a, "CLUSTER", "SETSLOT", slot, "MIGRATING", ClusterNodes.id(b));
    }

    /** Reads a key of a moving slot from {@code b}. */
    Reply getFromImporter(String key) {
        try (RespClient client = b.connect()) {
            client.require("ASKING");
            return client.require("GET", key);
        }
    }

    /** Runs the script, and returns each line that has a reply to compare, with that reply. */
    List<String> play(List<String> script) {
        Map<String, String> names = new LinkedHashMap<>();
        for (ProxiedNode node : all()) {
            names.put("$" + node, ClusterNodes.id(node));
            names.put("@" + node, Integer.toString(node.port()));
        }
        Map<String, RespClient> connections = new HashMap<>();
        List<String> transcript = new ArrayList<>();
        for (String line : script) {
            Matcher step = STEP.matcher(line);
            if (step.matches()) {
                RespClient client = connections.computeIfAbsent(
                        step.group(1), name -> named(name).connect());
                String text = step.group(4);
                for (Map.Entry<String, String> name : names.entrySet()) {
                    text = text.replace(name.getKey(), name.getValue());
                }
                take(step, client, text).ifPresent(reply -> transcript.add(line + " => " + anonymous(reply, names)));
            }
        }
        connections.values().forEach(RespClient::close);
        return transcript;
    }

    private static Optional<Reply> take(Matcher step, RespClient client, String request) {
        Supplier<Reply> exchange = () -> request.isEmpty() ? client.read() : client.call(RequestSyntax.parse(request));
        if (step.group(3) != null) {
            Pattern wanted = Pattern.compile(step.group(3));
            Await.until(
                    step.group(),
                    ClusterNodes.PATIENCE,
                    () -> wanted.matcher(exchange.get().toString()).find());
            return Optional.empty();
        }
        if (step.group(2).equals(">")) {
            client.send(RequestSyntax.parse(request));
            return Optional.empty();
        }
        return Optional.of(exchange.get());
    }

    private static String anonymous(Reply reply, Map<String, String> names) {
        String text = reply.toString();
        for (Map.Entry<String, String> name : names.entrySet()) {
            text = text.replaceAll(
                    "(?<=[\":] ?|node )" + name.getValue() + "\\b", Matcher.quoteReplacement(name.getKey()));
        }
        return text;
    }

    private ProxiedNode named(String connection) {
        return all().stream()
                .filter(node -> connection.startsWith(node.toString()))
                .findFirst()
                .orElseThrow();
    }

    private static ProxiedNode add(Testbed testbed, String name, Product product, String engine) {
        String own = product == Product.MORTISE ? "storage-engine " + engine : "repl-diskless-sync-delay 0";
        return ClusterNodes.add(testbed, name, product, own);
    }
}
