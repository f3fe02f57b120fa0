package io.mortise.sentinel;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Reply;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.VoterCheck;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The commands that ask a sentinel what it knows. */
final class SentinelQueryCommands {

    private static final Family FAMILY = Family.of("sentinel");

    private final Supplier<Sentinel> running;

    SentinelQueryCommands(Supplier<Sentinel> running) {
        this.running = running;
    }

    static Command.Builder command(String name, String syntax, int arity, String summary) {
        return FAMILY.command("SENTINEL " + name, syntax)
                .arity(arity)
                .summary(summary)
                .flags(Flag.ADMIN);
    }

    /** The monitored primary that the first argument names. */
    static MonitoredPrimary monitored(Sentinel sentinel, Call call) {
        MonitoredPrimary monitored = sentinel.primaries.get(call.bytes(2).toString());
        if (monitored == null) {
            throw new CommandException("ERR No such master with that name");
        }
        return monitored;
    }

    List<Command> commands() {
        return List.of(
                command("GET-MASTER-ADDR-BY-NAME", "name", 3, "Returns the host and port of a primary.")
                        .handler(locked(SentinelQueryCommands::address)),
                command("MASTER", "name", 3, "Describes a primary.")
                        .handler(locked((sentinel, call) ->
                                write(call.reply(), SentinelFields.ofPrimary(sentinel, monitored(sentinel, call))))),
                command("MASTERS", "", 2, "Describes every primary.").handler(locked(SentinelQueryCommands::primaries)),
                command("REPLICAS", "name", 3, "Describes a primary's replicas.")
                        .handler(locked(SentinelQueryCommands::replicas)),
                command("SLAVES", "name", 3, "Describes a primary's replicas.")
                        .handler(locked(SentinelQueryCommands::replicas)),
                command("SENTINELS", "name", 3, "Describes the other sentinels that watch a primary.")
                        .handler(locked(SentinelQueryCommands::peers)),
                command(
                                "CKQUORUM",
                                "name",
                                3,
                                "Checks that a failover is possible, and that every sentinel that could vote does.")
                        .handler(locked(SentinelQueryCommands::checkQuorum)),
                command(
                                "IS-MASTER-DOWN-BY-ADDR",
                                "ip port epoch runid",
                                6,
                                "Tells whether a primary seems down from here.")
                        .handler(locked(SentinelQueryCommands::isDown)),
                command("INFO-CACHE", "name...", -3, "Returns the last INFO of primaries and their replicas.")
                        .handler(locked(SentinelQueryCommands::cachedInfo)),
                command("PENDING-SCRIPTS", "", 2, "Lists the scripts that run or wait.")
                        .handler(locked(SentinelQueryCommands::scripts)),
                command("MYID", "", 2, "Returns this sentinel's id.")
                        .handler(call -> call.reply().bulk(running.get().self.id)),
                Family.SERVER
                        .command("ROLE", "")
                        .summary("Says that this is a sentinel, and which primaries it watches.")
                        .arity(1)
                        .flags(Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.FAST)
                        .categories("admin", "dangerous")
                        .handler(locked(SentinelQueryCommands::role)));
    }

    private Handler locked(BiConsumer<Sentinel, Call> handler) {
        return call -> {
            Sentinel sentinel = running.get();
            synchronized (sentinel) {
                handler.accept(sentinel, call);
            }
        };
    }

    private static void address(Sentinel sentinel, Call call) {
        MonitoredPrimary monitored = sentinel.primaries.get(call.bytes(2).toString());
        if (monitored == null) {
            call.reply().nilArray();
        } else {
            Address address = monitored.primary.address;
            call.reply().bulks(List.of(Bytes.of(address.host()), Bytes.of(address.port())));
        }
    }

    private static void primaries(Sentinel sentinel, Call call) {
        write(
                call.reply(),
                sentinel.primaries.values().stream()
                        .map(it -> SentinelFields.ofPrimary(sentinel, it))
                        .toList());
    }

    private static void replicas(Sentinel sentinel, Call call) {
        MonitoredPrimary monitored = monitored(sentinel, call);
        write(
                call.reply(),
                monitored.replicas.values().stream()
                        .filter(replica -> replica.info.isAnnounced())
                        .map(replica -> SentinelFields.ofReplica(monitored, replica))
                        .toList());
    }

    private static void peers(Sentinel sentinel, Call call) {
        MonitoredPrimary monitored = monitored(sentinel, call);
        FailoverDecision decision = sentinel.decisions.about(monitored.name);
        write(
                call.reply(),
                sentinel.peers.of(monitored).stream()
                        .map(peer -> SentinelFields.ofPeer(monitored, peer, decision))
                        .toList());
    }

    /** The leader asks every sentinel anew, so one that has just stopped is not counted. */
    private static void checkQuorum(Sentinel sentinel, Call call) {
        MonitoredPrimary monitored = monitored(sentinel, call);
        Set<String> inView = new HashSet<>(Set.of(sentinel.self.id));
        sentinel.peers.of(monitored).stream().filter(PeerSentinel::isPresent).forEach(peer -> inView.add(peer.id));
        Member member = sentinel.group.member();
        long quorum = monitored.policy.quorum();
        String blocker = sentinel.group.failoverBlocker();
        if (blocker == null && !member.members().keySet().containsAll(inView)) {
            blocker = "a sentinel has yet to join the group";
        }
        CompletableFuture<VoterCheck> check = blocker != null
                ? CompletableFuture.completedFuture(new VoterCheck(inView, blocker))
                : member.checkVoters().exceptionally(failure -> new VoterCheck(inView, "no leader answers"));
        call.replyLater(check.thenApply(found -> reply -> writeQuorum(
                reply, inView.stream().filter(found.present()::contains).count(), quorum, found.obstacle())));
    }

    private static void writeQuorum(Reply reply, long usable, long quorum, String obstacle) {
        String count = usable + " usable Sentinels. ";
        if (usable < quorum) {
            reply.error("NOQUORUM " + count
                    + "Not enough available Sentinels to reach the specified quorum for this master");
        } else if (!obstacle.isEmpty()) {
            reply.error("NOQUORUM " + count
                    + "Not enough available Sentinels to reach the majority and authorize a failover: " + obstacle);
        } else {
            reply.status("OK " + count + "Quorum and failover authorization can be reached");
        }
    }

    /** Never grants the vote that Redis's sentinels ask for with this command. */
    private static void isDown(Sentinel sentinel, Call call) {
        long port = call.integer(3);
        call.integer(4);
        boolean down = sentinel.primaries.values().stream()
                .map(monitored -> monitored.primary)
                .anyMatch(it -> it.isDown() && it.address.port() == port && call.is(2, it.address.host()));
        call.reply().array(3);
        call.reply().oneOrZero(down);
        call.reply().bulk("*");
        call.reply().integer(0);
    }

    private static void cachedInfo(Sentinel sentinel, Call call) {
        List<MonitoredPrimary> named = sentinel.primaries.values().stream()
                .filter(monitored -> IntStream.range(2, call.count())
                        .anyMatch(position -> call.bytes(position).equals(Bytes.of(monitored.name))))
                .toList();
        Reply reply = call.reply();
        reply.array(2L * named.size());
        for (MonitoredPrimary monitored : named) {
            reply.bulk(monitored.name);
            reply.array(monitored.servers().size());
            for (MonitoredServer server : monitored.servers()) {
                reply.array(2);
                reply.integer(SentinelFields.infoAge(server));
                reply.bulkOrNil(server.info.text().isEmpty() ? null : Bytes.of(server.info.text()));
            }
        }
    }

    private static void scripts(Sentinel sentinel, Call call) {
        Reply reply = call.reply();
        reply.array(sentinel.scripts.jobs().size());
        for (ScriptRunner.Job job : sentinel.scripts.jobs()) {
            Process process = job.process;
            reply.map(5);
            reply.bulk("argv");
            reply.bulks(job.command.stream().map(Bytes::of).toList());
            List.<Object>of(
                            "flags",
                            process == null ? "scheduled" : "running",
                            "pid",
                            process == null ? 0 : process.pid(),
                            process == null ? "run-delay" : "run-time",
                            process == null ? Math.max(0, -Clock.since(job.time)) : Clock.since(job.time),
                            "retry-num",
                            job.attempts)
                    .forEach(argument -> reply.bulk(argument.toString()));
        }
    }

    private static void role(Sentinel sentinel, Call call) {
        call.reply().array(2);
        call.reply().bulk("sentinel");
        call.reply().bulks(sentinel.primaries.names().stream().map(Bytes::of).toList());
    }

    private static void write(Reply reply, List<Map<String, Object>> descriptions) {
        reply.array(descriptions.size());
        descriptions.forEach(fields -> write(reply, fields));
    }

    static void write(Reply reply, Map<String, ?> fields) {
        reply.map(fields.size());
        fields.forEach((field, value) -> {
            reply.bulk(field);
            reply.bulk(value.toString());
        });
    }
}
