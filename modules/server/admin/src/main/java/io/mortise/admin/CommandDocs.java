package io.mortise.admin;

import io.mortise.api.command.Command;
import io.mortise.api.command.Reply;
import io.mortise.spi.command.CommandTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes declarations in the form of {@code COMMAND DOCS}, from which {@code redis-cli} takes its help and hints. */
final class CommandDocs {

    private static final Logger LOG = LoggerFactory.getLogger(CommandDocs.class);

    private final CommandTable table;
    private final Reply reply;

    CommandDocs(CommandTable table, Reply reply) {
        this.table = table;
        this.reply = reply;
    }

    void writeAll(List<Command> commands) {
        reply.map(commands.size());
        for (Command command : commands) {
            reply.bulk(command.name());
            write(command);
        }
    }

    private void write(Command command) {
        List<SyntaxNode> arguments = arguments(command);
        List<Command> subcommands = table.subcommands(command);
        Map<String, Runnable> fields = new LinkedHashMap<>();
        fields.put("summary", () -> reply.bulk(command.summary()));
        fields.put("group", () -> reply.bulk(command.family().name()));
        if (!arguments.isEmpty()) {
            fields.put("arguments", () -> writeArguments(arguments, keySpecIndexes(command, arguments)));
        }
        if (!subcommands.isEmpty()) {
            fields.put("subcommands", () -> writeAll(subcommands));
        }
        writeMap(fields);
    }

    /** If a plug-in's syntax is malformed, only that command is shown without arguments. */
    static List<SyntaxNode> arguments(Command command) {
        try {
            return SyntaxParser.parse(command.syntax());
        } catch (IllegalArgumentException malformed) {
            LOG.warn("The syntax of '{}' is malformed: {}", command.name(), malformed.getMessage());
            return List.of();
        }
    }

    /** The index of the key spec for each key argument. It is empty if the declaration does not determine them. */
    private static PrimitiveIterator.OfInt keySpecIndexes(Command command, List<SyntaxNode> arguments) {
        int specs = command.keySpecs().size();
        int keys = arguments.stream().mapToInt(SyntaxNode::keyCount).sum();
        return (specs == 1 ? IntStream.generate(() -> 0) : IntStream.range(0, specs == keys ? specs : 0)).iterator();
    }

    private void writeArguments(List<SyntaxNode> arguments, PrimitiveIterator.OfInt keySpecIndexes) {
        reply.array(arguments.size());
        arguments.forEach(argument -> writeArgument(argument, keySpecIndexes));
    }

    private void writeArgument(SyntaxNode argument, PrimitiveIterator.OfInt keySpecIndexes) {
        Map<String, Runnable> fields = new LinkedHashMap<>();
        fields.put("name", () -> reply.bulk(argument.name()));
        fields.put("type", () -> reply.bulk(argument.kind().redisName()));
        if (argument.parts().isEmpty()) {
            fields.put("display_text", () -> reply.bulk(argument.name()));
        }
        if (argument.kind() == SyntaxNode.ArgumentType.KEY && keySpecIndexes.hasNext()) {
            fields.put("key_spec_index", () -> reply.integer(keySpecIndexes.nextInt()));
        }
        if (argument.hasToken()) {
            fields.put("token", () -> reply.bulk(argument.token()));
        }
        List<String> flags = flags(argument);
        if (!flags.isEmpty()) {
            fields.put("flags", () -> CommandInfo.writeNames(reply, flags));
        }
        if (!argument.parts().isEmpty()) {
            fields.put("arguments", () -> writeArguments(argument.parts(), keySpecIndexes));
        }
        writeMap(fields);
    }

    private static List<String> flags(SyntaxNode argument) {
        List<String> flags = new ArrayList<>();
        if (argument.optional()) {
            flags.add("optional");
        }
        if (argument.repeat() != SyntaxNode.Repeat.NEVER) {
            flags.add("multiple");
        }
        if (argument.repeat() == SyntaxNode.Repeat.WITH_TOKEN) {
            flags.add("multiple_token");
        }
        return flags;
    }

    private void writeMap(Map<String, Runnable> fields) {
        reply.map(fields.size());
        fields.forEach((name, value) -> {
            reply.bulk(name);
            value.run();
        });
    }
}
