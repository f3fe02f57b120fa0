package io.mortise.sentinel;

import io.mortise.api.host.StartupException;
import io.mortise.coordination.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A sentinel's state as the {@code sentinel} lines of its config file, in Redis's own syntax. */
final class SentinelConfigFile {

    /** A name goes into events and hellos, where spaces and commas separate the fields. */
    private static final Pattern NAME = Pattern.compile("[^\\s,\\p{Cntrl}]+");

    private final LocalSentinel self;
    private final SentinelOptions options;
    private final MonitoredPrimaries primaries;
    private final PeerSentinels peers;

    /**
     * The position of each {@linkplain #subject subject} in the file, so that a rewritten line stays by its comment.
     */
    private final Map<List<String>, Integer> positions = new HashMap<>();

    SentinelConfigFile(LocalSentinel self, SentinelOptions options, MonitoredPrimaries primaries, PeerSentinels peers) {
        this.self = self;
        this.options = options;
        this.primaries = primaries;
        this.peers = peers;
    }

    /** Reads the lines, which may come in any order, or reports every bad one. */
    void read(List<List<String>> lines, IntFunction<String> origin) throws StartupException {
        List<Integer> order = IntStream.range(0, lines.size())
                .filter(index -> !lines.get(index).isEmpty())
                .boxed()
                .sorted(Comparator.comparing(index -> rank(lines.get(index))))
                .toList();
        Map<Integer, String> errors = new TreeMap<>();
        for (int index : order) {
            List<String> line = lines.get(index);
            try {
                read(PrimaryOptions.optionName(line.get(0)), line.subList(1, line.size()));
                positions.put(subject(line), index);
            } catch (InvalidConfigException refusal) {
                errors.put(index, origin.apply(index) + ": 'sentinel " + line.get(0) + "': " + refusal.getMessage());
            }
        }
        StartupException.throwIfAny(List.copyOf(errors.values()));
    }

    /** A line without its value. */
    private static List<String> subject(List<String> line) {
        String directive = PrimaryOptions.optionName(line.get(0));
        if (directive.startsWith("known-") || directive.equals(PrimaryOptions.RENAME)) {
            return line;
        }
        return line.size() == 2 ? List.of(directive) : List.of(directive, line.get(1));
    }

    private static int rank(List<String> line) {
        return switch (line.get(0).toLowerCase(Locale.ROOT)) {
            case "resolve-hostnames", "announce-hostnames", "myid" -> 0;
            case "monitor" -> 1;
            default -> 2;
        };
    }

    private void read(String directive, List<String> arguments) {
        switch (directive) {
            case "myid" -> self.id = id(expect(1, arguments).get(0));
            case "current-epoch" -> self.advanceEpoch(epoch(expect(1, arguments).get(0)));
            case "monitor" ->
                primaries.add(
                        name(expect(4, arguments).get(0)), address(arguments), PrimaryOptions.of(arguments.get(3)));
            case "config-epoch" -> monitored(2, arguments).configEpoch = noted(arguments.get(1));
            case "leader-epoch" -> monitored(2, arguments).knownEpoch = noted(arguments.get(1));
            case "known-replica", "known-slave" -> monitored(3, arguments).addReplica(address(arguments));
            case "known-sentinel" -> {
                // Old versions of Redis give no id. Such a sentinel is found again by its hello.
                if (arguments.size() != 3) {
                    MonitoredPrimary monitored = monitored(4, arguments);
                    int port = (int) InvalidConfigException.number(arguments.get(2), 1, SentinelOptions.LAST_PORT);
                    peers.addFromConfig(
                            id(arguments.get(3)), new Address(SentinelOptions.host(arguments.get(1)), port), monitored);
                }
            }
            default -> readOption(directive, arguments);
        }
    }

    private void readOption(String option, List<String> arguments) {
        int values = PrimaryOptions.valueCount(option);
        if (values > 0) {
            MonitoredPrimary monitored = monitored(1 + values, arguments);
            monitored.policy = monitored.policy.with(option, arguments.subList(1, arguments.size()));
        } else if (options.all().containsKey(option)) {
            options.set(option, expect(1, arguments).get(0));
        } else {
            throw new InvalidConfigException("there is no such directive");
        }
    }

    private MonitoredPrimary monitored(int count, List<String> arguments) {
        MonitoredPrimary monitored = primaries.get(expect(count, arguments).get(0));
        if (monitored == null) {
            throw new InvalidConfigException("no 'sentinel monitor' line names '" + arguments.get(0) + "'");
        }
        return monitored;
    }

    private Address address(List<String> arguments) {
        return options.address(arguments.get(1), arguments.get(2));
    }

    private long noted(String argument) {
        long epoch = epoch(argument);
        self.advanceEpoch(epoch);
        return epoch;
    }

    private static long epoch(String argument) {
        return InvalidConfigException.number(argument, 0, Long.MAX_VALUE / 2);
    }

    private static List<String> expect(int count, List<String> arguments) {
        if (arguments.size() != count) {
            throw new InvalidConfigException(
                    "it takes " + count + (count == 1 ? " value" : " values") + ", not " + arguments.size());
        }
        return arguments;
    }

    private static String id(String argument) {
        if (!Hello.ID.matcher(argument).matches()) {
            throw new InvalidConfigException("an id has 40 letters and digits");
        }
        return argument;
    }

    static String name(String argument) {
        if (!NAME.matcher(argument).matches()) {
            throw new InvalidConfigException("a primary's name may hold no spaces, commas or control characters");
        }
        return argument;
    }

    List<List<String>> write() {
        List<List<String>> lines = new ArrayList<>();
        for (MonitoredPrimary monitored : primaries.values()) {
            lines.add(line("monitor", monitored, monitored.primary.address, monitored.policy.quorum()));
            lines.addAll(monitored.policy.directives(monitored.name));
        }
        Map<String, String> defaults = new SentinelOptions().all();
        options.all().forEach((option, value) -> {
            if (positions.containsKey(List.of(option)) || !value.equals(defaults.get(option))) {
                lines.add(List.of(option, value));
            }
        });
        lines.add(List.of("myid", self.id));
        lines.add(List.of("current-epoch", Long.toString(self.currentEpoch)));
        for (MonitoredPrimary monitored : primaries.values()) {
            lines.add(List.of("config-epoch", monitored.name, Long.toString(monitored.configEpoch)));
            lines.add(List.of("leader-epoch", monitored.name, Long.toString(monitored.knownEpoch)));
            monitored.replicas.keySet().forEach(address -> lines.add(line("known-replica", monitored, address)));
            peers.of(monitored).forEach(it -> lines.add(line("known-sentinel", monitored, it.address, it.id)));
        }
        lines.sort(Comparator.comparing(line -> positions.getOrDefault(subject(line), Integer.MAX_VALUE)));
        return lines;
    }

    private static List<String> line(String directive, MonitoredPrimary monitored, Address address, Object... more) {
        List<String> line = new ArrayList<>(List.of(directive, monitored.name, address.host(), "" + address.port()));
        for (Object argument : more) {
            line.add(argument.toString());
        }
        return line;
    }
}
