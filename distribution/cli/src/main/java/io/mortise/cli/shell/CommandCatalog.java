package io.mortise.cli.shell;

import static java.util.stream.Collectors.joining;

import io.mortise.client.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The server's commands, including those of plug-ins, from {@code COMMAND DOCS}. Help, hints and completion use it. */
final class CommandCatalog {
    private static final List<String> BUILT_IN_COMMANDS = List.of("clear", "connect", "exit", "help", "quit");

    /** By name in lower case; a subcommand's has a space in it. */
    private final SortedMap<String, Entry> commands = new TreeMap<>();

    private record Entry(String name, ArgumentSyntax syntax, String summary, String since, String group) {
        String describe() {
            return "\n  " + (name.toUpperCase(Locale.ROOT) + " " + syntax).strip() + "\n" + line("summary", summary)
                    + line("since", since) + line("group", group);
        }

        private static String line(String label, String text) {
            return text.isEmpty() ? "" : "  " + label + ": " + text + "\n";
        }
    }

    /** Reads the elements of a reply to {@code COMMAND DOCS}. */
    CommandCatalog(List<Reply> docs) {
        add(docs);
    }

    /** Asks the server. The catalog is empty if the server refuses, as before a login. */
    static CommandCatalog of(CliSession session) {
        return new CommandCatalog(
                session.ask("COMMAND", "DOCS").map(Reply::elements).orElse(List.of()));
    }

    private void add(List<Reply> docs) {
        for (int index = 0; index + 1 < docs.size(); index += 2) {
            String name = docs.get(index).text().toLowerCase(Locale.ROOT).replace('|', ' ');
            Map<String, Reply> fields = fields(docs.get(index + 1));
            ArgumentSyntax syntax = ArgumentSyntax.of(list(fields, "arguments"));
            commands.put(
                    name,
                    new Entry(name, syntax, text(fields, "summary"), text(fields, "since"), text(fields, "group")));
            add(list(fields, "subcommands"));
        }
    }

    boolean isEmpty() {
        return commands.isEmpty();
    }

    /** Returns what may follow these words, in the notation of the command reference. */
    String hint(List<String> words) {
        return syntaxAfter(words).toString();
    }

    /** Returns the names and keywords that may follow these words. */
    Stream<String> completions(List<String> words) {
        if (words.isEmpty()) {
            return Stream.concat(namesAfter(""), BUILT_IN_COMMANDS.stream()).distinct();
        }
        String first = words.get(0).toLowerCase(Locale.ROOT);
        if (first.equals("help")) {
            return words.size() == 1 ? Stream.concat(namesAfter(""), groups()) : namesAfter(words.get(1) + " ");
        }
        Stream<String> subcommands = words.size() == 1 ? namesAfter(first + " ") : Stream.empty();
        return Stream.concat(subcommands, syntaxAfter(words).keywords()).distinct();
    }

    /** Describes a command with its subcommands, an {@code @group}, or with no words the prompt itself. */
    String help(List<String> words) {
        if (words.isEmpty()) {
            return """
                    help <command>           describes a command
                    help @<group>            describes a group of commands
                    <number> <command>       repeats a command
                    connect <host> <port>    turns to another server
                    clear, quit
                    Tab completes names and keywords. Ctrl-R searches the history. Ctrl-C ends a command that waits.
                    """;
        }
        String topic = String.join(" ", words);
        String found = commands.values().stream()
                .filter(entry -> (entry.name + " ").startsWith(topic + " ") || topic.equals("@" + entry.group))
                .map(Entry::describe)
                .collect(joining());
        return found.isEmpty() ? "The server describes no '" + topic + "'.\n" : found + "\n";
    }

    private Stream<String> groups() {
        return commands.values().stream().map(entry -> "@" + entry.group).distinct();
    }

    private Stream<String> namesAfter(String prefix) {
        return commands.keySet().stream()
                .filter(name -> name.regionMatches(true, 0, prefix, 0, prefix.length()))
                .map(name -> name.substring(prefix.length()))
                .filter(rest -> !rest.contains(" "));
    }

    private ArgumentSyntax syntaxAfter(List<String> words) {
        for (int length = Math.min(2, words.size()); length > 0; length--) {
            Entry entry =
                    commands.get(String.join(" ", words.subList(0, length)).toLowerCase(Locale.ROOT));
            if (entry != null) {
                ArgumentSyntax rest = entry.syntax;
                for (String word : words.subList(length, words.size())) {
                    rest = rest.after(word);
                }
                return rest;
            }
        }
        return ArgumentSyntax.NOTHING;
    }

    /** Reads a map, or the flat array that stands for one in RESP2. */
    static Map<String, Reply> fields(Reply map) {
        Map<String, Reply> fields = new HashMap<>();
        List<Reply> flat = map.elements();
        for (int index = 0; index + 1 < flat.size(); index += 2) {
            fields.put(flat.get(index).text(), flat.get(index + 1));
        }
        return fields;
    }

    static String text(Map<String, Reply> fields, String name) {
        return fields.get(name) instanceof Reply.Scalar scalar ? scalar.text() : "";
    }

    static List<Reply> list(Map<String, Reply> fields, String name) {
        return fields.get(name) instanceof Reply.Aggregate aggregate ? aggregate.elements() : List.of();
    }
}
