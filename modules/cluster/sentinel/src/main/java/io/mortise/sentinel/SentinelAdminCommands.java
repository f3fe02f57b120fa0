package io.mortise.sentinel;

import static io.mortise.sentinel.SentinelQueryCommands.command;
import static io.mortise.sentinel.SentinelQueryCommands.monitored;
import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Secrets;
import io.mortise.api.setting.Setting;
import io.mortise.coordination.Address;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The commands that change a sentinel. A change is in its config file before the reply is sent. */
final class SentinelAdminCommands {

    private static final String LOG_LEVEL = "loglevel";

    private final Supplier<Sentinel> running;

    SentinelAdminCommands(Supplier<Sentinel> running) {
        this.running = running;
    }

    List<Command> commands() {
        return List.of(
                saved(
                        command("MONITOR", "name ip port quorum", 6, "Starts to watch a primary."),
                        SentinelAdminCommands::monitor),
                saved(command("REMOVE", "name", 3, "Stops watching a primary."), SentinelAdminCommands::remove),
                saved(
                        command("SET", "name <option value>...", -5, "Changes the options for a primary.")
                                .secrets(Secrets.after(PrimaryOptions.PASSWORD, 1)),
                        SentinelAdminCommands::set),
                saved(command("FLUSHCONFIG", "", 2, "Rewrites the config file."), (sentinel, call) -> {}),
                command(
                                "RESET",
                                "pattern:pattern",
                                3,
                                "Forgets the replicas and sentinels of the primaries that match.")
                        .flags(Flag.LONG_RUNNING)
                        .handler(this::reset),
                command(
                                "CONFIG",
                                "<GET name... | SET <name value>...>",
                                -4,
                                "Reads or changes the sentinel's own options.")
                        .flags(Flag.LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .secrets(Secrets.after("sentinel-pass", 1))
                        .handler(this::configure),
                command(
                                "FAILOVER",
                                "name [FORCE]",
                                -3,
                                "Replaces a primary, even if it is up. FORCE may promote a replica that is not in sync.")
                        .handler(this::failOver));
    }

    private Command saved(Command.Builder declaration, BiConsumer<Sentinel, Call> change) {
        return declaration.flags(Flag.LONG_RUNNING).handler(call -> {
            change.accept(running.get(), call);
            save();
            call.reply().ok();
        });
    }

    private void save() {
        try {
            running.get().save();
        } catch (IOException e) {
            running.get().loop.changed();
            throw new CommandException("ERR Failed to save config file: " + e.getMessage());
        }
    }

    private static void monitor(Sentinel sentinel, Call call) {
        if (call.integer(5, "ERR Invalid quorum") < 1) {
            throw new CommandException("ERR Quorum must be 1 or greater.");
        }
        call.integerIn(4, 1, SentinelOptions.LAST_PORT, "ERR Invalid port");
        Address address;
        try {
            address = sentinel.options.address(argument(call, 3), argument(call, 4));
        } catch (InvalidConfigException e) {
            throw new CommandException("ERR Invalid IP address or hostname specified");
        }
        synchronized (sentinel) {
            try {
                MonitoredPrimary monitored = sentinel.primaries.add(
                        SentinelConfigFile.name(argument(call, 2)), address, PrimaryOptions.of(argument(call, 5)));
                monitored.knownEpoch = Math.max(
                        sentinel.self.currentEpoch,
                        sentinel.decisions.about(monitored.name).epoch());
                sentinel.announceMonitoring(monitored);
            } catch (InvalidConfigException e) {
                throw new CommandException("ERR " + e.getMessage());
            }
        }
    }

    private static void remove(Sentinel sentinel, Call call) {
        synchronized (sentinel) {
            MonitoredPrimary monitored = monitored(sentinel, call);
            sentinel.events.warn("-monitor", monitored.primary, monitored.policy);
            sentinel.remove(monitored);
        }
    }

    private static void set(Sentinel sentinel, Call call) {
        synchronized (sentinel) {
            MonitoredPrimary monitored = monitored(sentinel, call);
            PrimaryOptions policy = monitored.policy;
            List<String> changes = new ArrayList<>();
            int position = 3;
            while (position < call.count()) {
                String option = PrimaryOptions.optionName(keyword(call, position++));
                List<String> values = values(sentinel, call, option, position);
                position += values.size();
                try {
                    policy = policy.with(option, values);
                } catch (InvalidConfigException e) {
                    throw new CommandException(
                            "ERR Invalid argument '" + values.get(0) + "' for SENTINEL SET '" + option + "'");
                }
                changes.add(
                        option + " " + (option.equals(PrimaryOptions.PASSWORD) ? "******" : String.join(" ", values)));
            }
            monitored.policy = policy;
            changes.forEach(change -> sentinel.events.warn("+set", monitored.primary + " " + change, monitored.policy));
        }
    }

    private static List<String> values(Sentinel sentinel, Call call, String option, int first) {
        int count = PrimaryOptions.valueCount(option);
        if (count == 0 || first + count > call.count()) {
            throw new CommandException("ERR Unknown option or number of arguments for SENTINEL SET '" + option + "'");
        }
        if (option.endsWith("-script") && sentinel.options.denyScripts) {
            throw new CommandException("ERR Reconfiguration of scripts path is denied for security reasons. Check the"
                    + " deny-scripts-reconfig configuration directive in your Sentinel configuration");
        }
        return IntStream.range(first, first + count)
                .mapToObj(at -> argument(call, at))
                .toList();
    }

    private void reset(Call call) {
        Sentinel sentinel = running.get();
        int count = 0;
        synchronized (sentinel) {
            for (MonitoredPrimary monitored : sentinel.primaries.values()) {
                if (Glob.matches(call.bytes(2), Bytes.of(monitored.name))) {
                    sentinel.reset(monitored);
                    sentinel.events.warn("+reset-master", monitored.primary, monitored.policy);
                    count++;
                }
            }
        }
        save();
        call.reply().integer(count);
    }

    private void failOver(Call call) {
        boolean allowsLoss = call.count() == 4 && call.is(3, "FORCE");
        if (call.count() > 3 && !allowsLoss) {
            throw CommandException.syntax();
        }
        Sentinel sentinel = running.get();
        synchronized (sentinel) {
            MonitoredPrimary monitored = monitored(sentinel, call);
            if (monitored.failover.isInProgress()) {
                throw new CommandException("INPROG Failover already in progress");
            }
            if (sentinel.monitorOf(monitored)
                    .driver
                    .bestReplica(Clock.NEVER, allowsLoss)
                    .isEmpty()) {
                throw new CommandException("NOGOODSLAVE No suitable replica to promote");
            }
            // A sentinel that knows of no other founds a group for the purpose.
            boolean alone = sentinel.peers.of(monitored).isEmpty()
                    && sentinel.group.member().group() == null;
            String failoverBlocker = sentinel.group.failoverBlocker();
            if (!alone && (failoverBlocker != null || !sentinel.group.hasLeader())) {
                throw new CommandException("NOQUORUM A failover cannot be agreed: "
                        + (failoverBlocker == null ? "most of the sentinels cannot be reached" : failoverBlocker));
            }
            monitored.failover.force(ClientLine.brief(SystemSession.of(call)), allowsLoss);
        }
        sentinel.loop.wake();
        call.reply().ok();
    }

    private void configure(Call call) {
        SentinelOptions options = running.get().options;
        Setting<?> logLevel = requireNonNull(call.server().settings().find(LOG_LEVEL));
        Map<String, String> all = options.all();
        all.remove(SentinelOptions.DENY_SCRIPTS);
        all.put(LOG_LEVEL, logLevel.text());
        if (call.is(2, "GET")) {
            all.keySet()
                    .removeIf(name -> IntStream.range(3, call.count())
                            .noneMatch(position -> Glob.matchesIgnoringCase(call.bytes(position), Bytes.of(name))));
            SentinelQueryCommands.write(call.reply(), all);
            return;
        }
        if (!call.is(2, "SET")) {
            throw new CommandException("ERR Only SENTINEL CONFIG GET <param> / SET <param> <value> are supported.");
        }
        Map<String, String> changes = changes(call, all);
        String level = changes.remove(LOG_LEVEL);
        if (level != null && call.server().settings().change(Map.of(logLevel, level)) != null) {
            throw invalid(LOG_LEVEL, level);
        }
        changes.forEach(options::set);
        running.get().group.member().announce(running.get().self.announcedBus());
        save();
        call.reply().ok();
    }

    /** Validates all the changes before any is made. */
    private static Map<String, String> changes(Call call, Map<String, String> known) {
        Map<String, String> changes = new LinkedHashMap<>();
        for (int position = 3; position < call.count(); position += 2) {
            String name = keyword(call, position);
            if (!known.containsKey(name)) {
                throw new CommandException("ERR Invalid argument '" + name + "' to SENTINEL CONFIG SET");
            }
            if (position + 1 == call.count()) {
                throw new CommandException("ERR Missing argument '" + name + "' value");
            }
            String value = argument(call, position + 1);
            if (changes.put(name, value) != null) {
                throw new CommandException("ERR Duplicate argument '" + name + "' to SENTINEL CONFIG SET");
            }
            try {
                new SentinelOptions().set(name, value);
            } catch (InvalidConfigException e) {
                throw invalid(name, value);
            }
        }
        return changes;
    }

    private static CommandException invalid(String name, String value) {
        return new CommandException("ERR Invalid value '" + value + "' to SENTINEL CONFIG SET '" + name + "'");
    }

    private static String argument(Call call, int position) {
        if (!call.bytes(position).isUtf8()) {
            throw new CommandException("ERR Names and values must be UTF-8 text");
        }
        return call.bytes(position).toString();
    }

    private static String keyword(Call call, int position) {
        return argument(call, position).toLowerCase(Locale.ROOT);
    }
}
