package io.mortise.cli.check;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Compares the commands that a server has run, and its modules, with those of Mortise. */
record CommandCheck(RespClient mortise, Findings findings) {
    private static final String STATISTIC = "cmdstat_";
    private static final Pattern CALLS = Pattern.compile("calls=(\\d+).*");

    /** Redis's cluster nodes send these to each other. */
    private static final Set<String> INTERNAL = Set.of("cluster|syncslots");

    void checkCommands(List<SourceServer> sources) {
        Map<String, Long> calls = new TreeMap<>();
        for (SourceServer source : sources) {
            source.info("commandstats").all().forEach((field, value) -> {
                Matcher count = CALLS.matcher(value);
                if (field.startsWith(STATISTIC) && count.matches()) {
                    calls.merge(
                            field.substring(STATISTIC.length()).toLowerCase(Locale.ROOT),
                            Long.parseLong(count.group(1)),
                            Long::sum);
                }
            });
        }
        Set<String> known = names(mortise.require("COMMAND", "LIST"));
        calls.forEach((name, count) -> {
            if (known.contains(name)) {
                checkOptions(sources.get(0), name);
            } else if (count > 0 && INTERNAL.stream().noneMatch(name::startsWith)) {
                findings.problem(
                        "The command " + title(name) + " has been called " + count + " time(s), and Mortise lacks it.");
            }
        });
    }

    /** The statistics do not tell which options were used. A server before Redis 7 has none that Mortise lacks. */
    private void checkOptions(SourceServer source, String name) {
        Reply docs = source.client().call("COMMAND", "DOCS", name);
        if (docs.isError()) {
            return;
        }
        Set<String> lacking = tokens(docs);
        // Mortise may declare a keyword as part of a subcommand's name, or mention it only in a summary.
        mortise.require("COMMAND", "DOCS", name)
                .leaves()
                .forEach(text -> lacking.removeAll(
                        List.of(text.text().toUpperCase(Locale.ROOT).split("[ |]"))));
        if (!lacking.isEmpty()) {
            findings.note(title(name) + " is in use, and has options that Mortise does not list: "
                    + String.join(", ", lacking) + ".");
        }
    }

    private static Set<String> tokens(Reply docs) {
        Set<String> tokens = new TreeSet<>();
        List<ByteString> words = docs.leaves();
        for (int index = 0; index + 1 < words.size(); index++) {
            if (words.get(index).text().equals("token")
                    && words.get(index + 1).text().matches("[\\w-]+")) {
                tokens.add(words.get(index + 1).text().toUpperCase(Locale.ROOT));
            }
        }
        return tokens;
    }

    void checkModules(SourceServer source) {
        Set<String> known = names(mortise.require("COMMAND", "LIST"));
        for (Reply module : source.ask("MODULE", "LIST").elements()) {
            String name =
                    SourceServer.fields(module).getOrDefault("name", module).text();
            Reply commands = source.client().call("COMMAND", "LIST", "FILTERBY", "MODULE", name);
            if (commands.isError()) {
                findings.note("The module " + name
                        + " is loaded. Mortise cannot load Redis's modules, and has only some of their commands.");
                continue;
            }
            List<String> lacking = names(commands).stream()
                    .filter(command -> !known.contains(command))
                    .map(CommandCheck::title)
                    .toList();
            if (!lacking.isEmpty()) {
                findings.note("The module " + name + " is loaded, and Mortise lacks " + lacking.size() + " of its "
                        + commands.elements().size() + " commands: " + String.join(", ", lacking) + ".");
            }
        }
    }

    /** Notes the commands that a live move sends, and that the server has disabled or renamed. */
    void checkLiveMove(SourceServer source, boolean clustered) {
        for (String name : clustered
                ? List.of("psync", "replconf", "config", "client")
                : List.of("psync", "replconf", "failover")) {
            if (source.ask("COMMAND", "INFO", name).elements().get(0) instanceof Reply.Absent) {
                findings.note("The server has no " + title(name)
                        + ", which a live move uses. An RDB file can be moved without it.");
            }
        }
    }

    private static Set<String> names(Reply list) {
        return list.elements().stream()
                .map(name -> name.text().toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String title(String name) {
        return name.toUpperCase(Locale.ROOT).replace('|', ' ');
    }
}
