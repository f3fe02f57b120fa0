package io.mortise.scripting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The handlers that describe libraries and functions. */
final class FunctionListCommands {

    private static final String ENGINE = "LUA";

    private final ScriptRunner runner;
    private final FunctionRegistry registry;

    FunctionListCommands(ScriptRunner runner, FunctionRegistry registry) {
        this.runner = runner;
        this.registry = registry;
    }

    void list(Call call) {
        Bytes pattern = null;
        boolean withCode = false;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (!withCode && options.accept("WITHCODE")) {
                withCode = true;
            } else if (pattern == null && options.accept("LIBRARYNAME")) {
                if (!options.hasNext()) {
                    throw new CommandException("ERR library name argument was not given");
                }
                pattern = call.bytes(options.next());
            } else {
                throw CommandException.quoting("ERR Unknown argument %s", call.bytes(options.next()));
            }
        }
        List<FunctionLibrary> matching = matching(pattern);
        call.reply().array(matching.size());
        for (FunctionLibrary library : matching) {
            describe(call.reply(), library, withCode);
        }
    }

    /** Beside a busy function the catalog is up to date, and stays as it is. */
    void stats(Call call) {
        ScriptRun run = runner.busyRun();
        if (run == null) {
            registry.refresh(SystemServer.of(call));
        } else if (run.program.kind() != ScriptKind.FUNCTION) {
            throw new CommandException(run.program.kind().busyError());
        }
        Reply reply = call.reply();
        reply.map(2);
        reply.bulk("running_script");
        if (run == null) {
            reply.nil();
        } else {
            describe(reply, run);
        }
        reply.bulk("engines");
        reply.map(1);
        reply.bulk(ENGINE);
        reply.map(2);
        reply.bulk("libraries_count");
        reply.integer(registry.libraries().size());
        reply.bulk("functions_count");
        reply.integer(registry.functionCount());
    }

    private List<FunctionLibrary> matching(@Nullable Bytes pattern) {
        return registry.libraries().stream()
                .filter(library -> pattern == null || Glob.matchesIgnoringCase(pattern, Bytes.of(library.name())))
                .toList();
    }

    private static void describe(Reply reply, FunctionLibrary library, boolean withCode) {
        reply.map(withCode ? 4 : 3);
        reply.bulk("library_name");
        reply.bulk(library.name());
        reply.bulk("engine");
        reply.bulk(ENGINE);
        reply.bulk("functions");
        reply.array(library.functions().size());
        library.functions().forEach(function -> describe(reply, function));
        if (withCode) {
            reply.bulk("library_code");
            reply.bulk(library.source());
        }
    }

    private static void describe(Reply reply, CompiledScript function) {
        String description = function.description();
        Set<ScriptFlag> flags = requireNonNull(function.flags());
        reply.map(3);
        reply.bulk("name");
        reply.bulk(function.name());
        reply.bulk("description");
        reply.bulkOrNil(description == null ? null : Bytes.of(description));
        reply.bulk("flags");
        reply.set(flags.size());
        flags.forEach(flag -> reply.status(flag.label()));
    }

    private static void describe(Reply reply, ScriptRun run) {
        reply.map(3);
        reply.bulk("name");
        reply.bulk(run.program.name());
        reply.bulk("command");
        reply.bulks(
                IntStream.range(0, run.call.count()).mapToObj(run.call::bytes).toList());
        reply.bulk("duration_ms");
        reply.integer(run.elapsedMillis());
    }
}
