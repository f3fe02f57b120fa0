package io.mortise.distribution.admin;

import static java.util.stream.Collectors.joining;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A command or subcommand as {@code COMMAND DOCS} describes it. */
record CommandDocs(String name, ReplyFields docs) {

    static List<CommandDocs> all(RespClient client) {
        return within(client.require("COMMAND", "DOCS")).toList();
    }

    private static Stream<CommandDocs> within(Reply commands) {
        return ReplyFields.of(commands).byName().entrySet().stream().flatMap(entry -> {
            ReplyFields docs = ReplyFields.of(entry.getValue());
            return Stream.concat(
                    Stream.of(new CommandDocs(entry.getKey(), docs)),
                    Stream.ofNullable(docs.byName().get("subcommands")).flatMap(CommandDocs::within));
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
    int minimumArguments() {
        return title().split(" ").length + minimumArguments(docs.elements("arguments"));
    }

    @Override
    public String toString() {
        return title() + " " + syntax();
    }

    private static int minimumArguments(List<Reply> sequence) {
        return sequence.stream().mapToInt(CommandDocs::minimumArguments).sum();
    }

    private static int minimumArguments(Reply reply) {
        ReplyFields argument = ReplyFields.of(reply);
        List<Reply> parts = argument.elements("arguments");
        int token = argument.text("token").isEmpty() ? 0 : 1;
        int rest = switch (argument.text("type")) {
            case "pure-token" -> 0;
            case "block" -> minimumArguments(parts);
            case "oneof" ->
                parts.stream().mapToInt(CommandDocs::minimumArguments).min().orElseThrow();
            default -> 1;
        };
        return has(argument, "optional") ? 0 : token + rest;
    }

    private static String print(List<Reply> arguments, String separator) {
        return arguments.stream()
                .map(argument -> print(ReplyFields.of(argument)))
                .collect(joining(separator));
    }

    private static String print(ReplyFields argument) {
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
    private static String printValue(ReplyFields argument, boolean enclosed, boolean repeats) {
        List<Reply> parts = argument.elements("arguments");
        return switch (argument.text("type")) {
            case "pure-token" -> "";
            case "oneof" -> enclosed ? print(parts, " | ") : "<" + print(parts, " | ") + ">";
            case "block" -> repeats ? "<" + print(parts, " ") + ">" : print(parts, " ");
            default -> argument.text("display_text");
        };
    }

    private static boolean has(ReplyFields argument, String flag) {
        return argument.elements("flags").stream().anyMatch(each -> each.text().equals(flag));
    }
}
