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
final class Directives {


    /** A name goes into events and hellos, where spaces and commas separate the fields. */
    private static final Pattern NAME = Pattern.compile("[^\\s,\\p{Cntrl}]+");

    private final LocalSentinel self;
    private final Options options;
    private final Watches watches;
    private final Colleagues colleagues;

    /** Where the file had each {@linkplain #subject subject}, so that its line stays beside the comment about it. */
    private final Map<List<String>, Integer> places = new HashMap<>();

    Directives(LocalSentinel self, Options options, Watches watches, Colleagues colleagues) {
        this.self = self;
        this.options = options;
        this.watches = watches;
        this.colleagues = colleagues;
    }

    /** Reads the lines, which may come in any order, or reports every bad one. */
    void read(List<List<String>> lines, IntFunction<String> origin) throws StartupException {
        List<Integer> order = IntStream.range(0, lines.size())
                .filter(index -> !lines.get(index).isEmpty())
                .boxed()
                .sorted(Comparator.comparing(index -> rank(lines.get(index))))
                .toList();
        Map<Integer, String> faults = new TreeMap<>();
        for (int index : order) {
            List<String> line = lines.get(index);
            try {
                read(Policy.optionName(line.get(0)), line.subList(1, line.size()));
                places.put(subject(line), index);
            } catch (Refusal refusal) {
                faults.put(index, origin.apply(index) + ": 'sentinel " + line.get(0) + "': " + refusal.getMessage());
            }
        }
        StartupException.throwIfAny(List.copyOf(faults.values()));
    }

    /** A line without its value. */
    private static List<String> subject(List<String> line) {
        String directive = Policy.optionName(line.get(0));
        if (directive.startsWith("known-") || directive.equals(Policy.RENAME)) {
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

    private void read(String directive, List<String> words) {
        switch (directive) {
            case "myid" -> self.id = id(expect(1, words).get(0));
            case "current-epoch" -> self.noteEpoch(epoch(expect(1, words).get(0)));
            case "monitor" -> watches.add(name(expect(4, words).get(0)), address(words), Policy.of(words.get(3)));
            case "config-epoch" -> watch(2, words).configEpoch = noted(words.get(1));
            case "leader-epoch" -> watch(2, words).knownEpoch = noted(words.get(1));
            case "known-replica", "known-slave" -> watch(3, words).addReplica(address(words));
            case "known-sentinel" -> {
                // Old versions of Redis give no id. Such a sentinel is found again by its hello.
                if (words.size() != 3) {
                    Watch watch = watch(4, words);
                    int port = (int) Refusal.number(words.get(2), 1, Options.LAST_PORT);
                    colleagues.remember(
                            id(words.get(3)), new Address(Options.host(words.get(1)), port), watch);
                }
            }
            default -> readOption(directive, words);
        }
    }

    private void readOption(String option, List<String> words) {
        int values = Policy.valueCount(option);
        if (values > 0) {
            Watch watch = watch(1 + values, words);
            watch.policy = watch.policy.with(option, words.subList(1, words.size()));
        } else if (options.all().containsKey(option)) {
            options.set(option, expect(1, words).get(0));
        } else {
            throw new Refusal("there is no such directive");
        }
    }

    private Watch watch(int count, List<String> words) {
        Watch watch = watches.get(expect(count, words).get(0));
        if (watch == null) {
            throw new Refusal("no 'sentinel monitor' line names '" + words.get(0) + "'");
        }
        return watch;
    }

    private Address address(List<String> words) {
        return options.address(words.get(1), words.get(2));
    }

    private long noted(String word) {
        long epoch = epoch(word);
        self.noteEpoch(epoch);
        return epoch;
    }

    private static long epoch(String word) {
        return Refusal.number(word, 0, Long.MAX_VALUE / 2);
    }

    private static List<String> expect(int count, List<String> words) {
        if (words.size() != count) {
            throw new Refusal("it takes " + count + (count == 1 ? " value" : " values") + ", not " + words.size());
        }
        return words;
    }

    private static String id(String word) {
        if (!Hello.ID.matcher(word).matches()) {
            throw new Refusal("an id has 40 letters and digits");
        }
        return word;
    }

    static String name(String word) {
        if (!NAME.matcher(word).matches()) {
            throw new Refusal("a primary's name may hold no spaces, commas or control characters");
        }
        return word;
    }

    List<List<String>> write() {
        List<List<String>> lines = new ArrayList<>();
        for (Watch watch : watches.values()) {
            lines.add(line("monitor", watch, watch.primary.address, watch.policy.quorum()));
            lines.addAll(watch.policy.directives(watch.name));
        }
        Map<String, String> defaults = new Options().all();
        options.all().forEach((option, value) -> {
            if (places.containsKey(List.of(option)) || !value.equals(defaults.get(option))) {
                lines.add(List.of(option, value));
            }
        });
        lines.add(List.of("myid", self.id));
        lines.add(List.of("current-epoch", Long.toString(self.currentEpoch)));
        for (Watch watch : watches.values()) {
            lines.add(List.of("config-epoch", watch.name, Long.toString(watch.configEpoch)));
            lines.add(List.of("leader-epoch", watch.name, Long.toString(watch.knownEpoch)));
            watch.replicas.keySet().forEach(address -> lines.add(line("known-replica", watch, address)));
            colleagues.of(watch).forEach(it -> lines.add(line("known-sentinel", watch, it.address, it.id)));
        }
        lines.sort(Comparator.comparing(line -> places.getOrDefault(subject(line), Integer.MAX_VALUE)));
        return lines;
    }

    private static List<String> line(String directive, Watch watch, Address address, Object... more) {
        List<String> line = new ArrayList<>(List.of(directive, watch.name, address.host(), "" + address.port()));
        for (Object word : more) {
            line.add(word.toString());
        }
        return line;
    }
}
