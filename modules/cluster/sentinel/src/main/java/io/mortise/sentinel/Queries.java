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
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The commands that ask a sentinel what it knows. */
final class Queries {

    private static final Family FAMILY = Family.of("sentinel");

    private final Supplier<Sentinel> running;

    Queries(Supplier<Sentinel> running) {
        this.running = running;
    }

    static Command.Builder command(String name, String syntax, int arity, String summary) {
        return FAMILY.command("SENTINEL " + name, syntax)
                .arity(arity)
                .summary(summary)
                .flags(Flag.ADMIN);
    }

    /** The watch that the first argument names. */
    static Watch watch(Sentinel sentinel, Call call) {
        Watch watch = sentinel.watches.get(call.bytes(2).toString());
        if (watch == null) {
            throw new CommandException("ERR No such master with that name");
        }
        return watch;
    }

    List<Command> commands() {
        return List.of(
                command("GET-MASTER-ADDR-BY-NAME", "name", 3, "Returns the host and port of a primary.")
                        .handler(locked(Queries::address)),
                command("MASTER", "name", 3, "Describes a primary.")
                        .handler(locked((sentinel, call) ->
                                write(call.reply(), Descriptions.ofPrimary(sentinel, watch(sentinel, call))))),
                command("MASTERS", "", 2, "Describes every primary.").handler(locked(Queries::primaries)),
                command("REPLICAS", "name", 3, "Describes a primary's replicas.")
                        .handler(locked(Queries::replicas)),
                command("SLAVES", "name", 3, "Describes a primary's replicas.").handler(locked(Queries::replicas)),
                command("SENTINELS", "name", 3, "Describes the other sentinels that watch a primary.")
                        .handler(locked(Queries::colleagues)),
                command("CKQUORUM", "name", 3, "Checks that enough sentinels are there for a failover.")
                        .handler(locked(Queries::checkQuorum)),
                command(
                                "IS-MASTER-DOWN-BY-ADDR",
                                "ip port epoch runid",
                                6,
                                "Tells whether a primary seems down from here.")
                        .handler(locked(Queries::isDown)),
                command("INFO-CACHE", "name...", -3, "Returns the last INFO of primaries and their replicas.")
                        .handler(locked(Queries::cachedInfo)),
                command("PENDING-SCRIPTS", "", 2, "Lists the scripts that run or wait.")
                        .handler(locked(Queries::scripts)),
                command("MYID", "", 2, "Returns this sentinel's id.")
                        .handler(call -> call.reply().bulk(running.get().self.id)),
                Family.SERVER
                        .command("ROLE", "")
                        .summary("Says that this is a sentinel, and which primaries it watches.")
                        .arity(1)
                        .flags(Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.FAST)
                        .categories("admin", "dangerous")
                        .handler(locked(Queries::role)));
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
        Watch watch = sentinel.watches.get(call.bytes(2).toString());
        if (watch == null) {
            call.reply().nilArray();
        } else {
            Address address = watch.primary.address;
            call.reply().bulks(List.of(Bytes.of(address.host()), Bytes.of(address.port())));
        }
    }

    private static void primaries(Sentinel sentinel, Call call) {
        write(
                call.reply(),
                sentinel.watches.values().stream()
                        .map(it -> Descriptions.ofPrimary(sentinel, it))
                        .toList());
    }

    private static void replicas(Sentinel sentinel, Call call) {
        Watch watch = watch(sentinel, call);
        write(
                call.reply(),
                watch.replicas.values().stream()
                        .filter(replica -> replica.info.isAnnounced())
                        .map(replica -> Descriptions.ofReplica(watch, replica))
                        .toList());
    }

    private static void colleagues(Sentinel sentinel, Call call) {
        Watch watch = watch(sentinel, call);
        Decision decision = sentinel.decisions.about(watch.name);
        write(
                call.reply(),
                sentinel.colleagues.of(watch).stream()
                        .map(colleague -> Descriptions.ofColleague(watch, colleague, decision))
                        .toList());
    }

    private static void checkQuorum(Sentinel sentinel, Call call) {
        Watch watch = watch(sentinel, call);
        long usable = 1
                + sentinel.colleagues.of(watch).stream()
                        .filter(Colleague::isPresent)
                        .count();
        String count = usable + " usable Sentinels. ";
        if (usable < watch.policy.quorum()) {
            throw new CommandException("NOQUORUM " + count
                    + "Not enough available Sentinels to reach the specified quorum for this master");
        }
        String obstacle = sentinel.group.obstacle();
        if (obstacle != null || !sentinel.group.hasLeader()) {
            throw new CommandException("NOQUORUM " + count
                    + "Not enough available Sentinels to reach the majority and authorize a failover"
                    + (obstacle == null ? "" : ": " + obstacle));
        }
        call.reply().status("OK " + count + "Quorum and failover authorization can be reached");
    }

    /** It never votes, as Redis's sentinels would ask it to. */
    private static void isDown(Sentinel sentinel, Call call) {
        long port = call.integer(3);
        call.integer(4);
        boolean down = sentinel.watches.values().stream()
                .map(watch -> watch.primary)
                .anyMatch(it -> it.isDown() && it.address.port() == port && call.is(2, it.address.host()));
        call.reply().array(3);
        call.reply().oneOrZero(down);
        call.reply().bulk("*");
        call.reply().integer(0);
    }

    private static void cachedInfo(Sentinel sentinel, Call call) {
        List<Watch> named = sentinel.watches.values().stream()
                .filter(watch -> IntStream.range(2, call.count())
                        .anyMatch(position -> call.bytes(position).equals(Bytes.of(watch.name))))
                .toList();
        Reply reply = call.reply();
        reply.array(2L * named.size());
        for (Watch watch : named) {
            reply.bulk(watch.name);
            reply.array(watch.instances().size());
            for (Instance server : watch.instances()) {
                reply.array(2);
                reply.integer(Descriptions.infoAge(server));
                reply.bulkOrNil(server.info.text().isEmpty() ? null : Bytes.of(server.info.text()));
            }
        }
    }

    private static void scripts(Sentinel sentinel, Call call) {
        Reply reply = call.reply();
        reply.array(sentinel.scripts.jobs().size());
        for (Scripts.Job job : sentinel.scripts.jobs()) {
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
                    .forEach(word -> reply.bulk(word.toString()));
        }
    }

    private static void role(Sentinel sentinel, Call call) {
        call.reply().array(2);
        call.reply().bulk("sentinel");
        call.reply().bulks(sentinel.watches.names().stream().map(Bytes::of).toList());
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
