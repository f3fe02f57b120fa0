package io.mortise.distribution.admin;

import static java.util.stream.Collectors.joining;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A command or subcommand as {@code COMMAND DOCS} describes it. */
record Documented(String name, Fields docs) {

    static List<Documented> all(RespClient client) {
        return within(client.require("COMMAND", "DOCS")).toList();
    }

    private static Stream<Documented> within(Reply commands) {
        return Fields.of(commands).byName().entrySet().stream().flatMap(entry -> {
            Fields docs = Fields.of(entry.getValue());
            return Stream.concat(
                    Stream.of(new Documented(entry.getKey(), docs)),
                    Stream.ofNullable(docs.byName().get("subcommands")).flatMap(Documented::within));
        });
    }

    boolean isContainer() {
        return !docs.elements("subcommands").isEmpty();
    }

    /** The name as it is typed. */
    String title() {
        return name.toUpperCase(Locale.ROOT).replace('|', ' ');
    }

    String syntax() {
        return print(docs.elements("arguments"), " ");
    }

    /** The number of words in the shortest request that the syntax allows, the name included. */
    int leastWords() {
        return title().split(" ").length + leastWords(docs.elements("arguments"));
    }

    @Override
    public String toString() {
        return title() + " " + syntax();
    }

    private static int leastWords(List<Reply> sequence) {
        return sequence.stream().mapToInt(Documented::leastWords).sum();
    }

    private static int leastWords(Reply reply) {
        Fields argument = Fields.of(reply);
        List<Reply> parts = argument.elements("arguments");
        int token = argument.text("token").isEmpty() ? 0 : 1;
        int rest = switch (argument.text("type")) {
            case "pure-token" -> 0;
            case "block" -> leastWords(parts);
            case "oneof" ->
                parts.stream().mapToInt(Documented::leastWords).min().orElseThrow();
            default -> 1;
        };
        return has(argument, "optional") ? 0 : token + rest;
    }

    private static String print(List<Reply> arguments, String separator) {
        return arguments.stream().map(argument -> print(Fields.of(argument))).collect(joining(separator));
    }

    private static String print(Fields argument) {
        String token = argument.text("token");
        boolean optional = has(argument, "optional");
        boolean repeatsAll = has(argument, "multiple_token") || (has(argument, "multiple") && token.isEmpty());
        boolean repeatsValue = has(argument, "multiple") && !repeatsAll;
        boolean enclosed = (optional || repeatsAll) && token.isEmpty();
        String value = printValue(argument, enclosed, repeatsValue);
        String text = (token + " " + value + (repeatsValue ? "..." : "")).strip();
        if (optional) {
            return repeatsAll && !text.contains(" ") ? "[" + text + "...]" : "[" + text + (repeatsAll ? "]..." : "]");
        }
        return repeatsAll ? (text.contains(" ") ? "<" + text + ">" : text) + "..." : text;
    }

    /** Choices need brackets of their own unless they fill the enclosing ones; a block only when it repeats. */
    private static String printValue(Fields argument, boolean enclosed, boolean repeats) {
        List<Reply> parts = argument.elements("arguments");
        return switch (argument.text("type")) {
            case "pure-token" -> "";
            case "oneof" -> enclosed ? print(parts, " | ") : "<" + print(parts, " | ") + ">";
            case "block" -> repeats ? "<" + print(parts, " ") + ">" : print(parts, " ");
            default -> argument.text("display_text");
        };
    }

    private static boolean has(Fields argument, String flag) {
        return argument.elements("flags").stream().anyMatch(each -> each.text().equals(flag));
    }
}
