package io.mortise.scripting;

import static java.util.Map.entry;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.protocol.RespWriter;
import io.mortise.scripting.lua.LuaError;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;
import io.mortise.scripting.lua.Namespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table {@code redis}, through which a running program reaches the server. */
final class RedisApi {

    /** The constants that a library sees too while it loads. */
    static final Map<String, Object> BASIC_CONSTANTS = Map.of(
            "LOG_DEBUG", 0,
            "LOG_VERBOSE", 1,
            "LOG_NOTICE", 2,
            "LOG_WARNING", 3,
            "REDIS_VERSION", Server.REDIS_VERSION,
            "REDIS_VERSION_NUM",
                    Stream.of(Server.REDIS_VERSION.split("\\."))
                            .mapToInt(Integer::parseInt)
                            .reduce(0, (high, low) -> high << 8 | low));

    static final String UNKNOWN_COMMAND = "ERR Unknown Redis command called from script";

    private static final Logger LOG = LoggerFactory.getLogger(RedisApi.class);
    private static final List<Consumer<String>> LOG_LEVELS = List.of(LOG::trace, LOG::debug, LOG::info, LOG::warn);
    private static final int REPL_ALL = 3;

    /** No writes, but not for read-only programs either, since they can reach replicas. */
    private static final Set<String> WITH_EFFECTS = Set.of("publish", "spublish", "pfcount");

    private final Supplier<ScriptRun> running;

    RedisApi(Supplier<ScriptRun> running) {
        this.running = running;
    }

    Namespace namespace() {
        Map<String, Object> constants = new HashMap<>(BASIC_CONSTANTS);
        constants.putAll(
                Map.of("REPL_NONE", 0, "REPL_AOF", 1, "REPL_SLAVE", 2, "REPL_REPLICA", 2, "REPL_ALL", REPL_ALL));
        return new Namespace(
                "redis",
                Map.ofEntries(
                        entry("call", stack -> call(stack, true)),
                        entry("pcall", stack -> call(stack, false)),
                        entry("acl_check_cmd", this::checkPermission),
                        entry("setresp", this::setProtocol),
                        entry("error_reply", stack -> replyTable(stack, "err")),
                        entry("status_reply", stack -> replyTable(stack, "ok")),
                        entry("sha1hex", RedisApi::digest),
                        entry("log", RedisApi::log),
                        entry("set_repl", RedisApi::checkReplicationTargets),
                        entry("replicate_commands", RedisApi::confirmEffectsAreJournalled)),
                constants);
    }

    private int call(LuaStack stack, boolean raises) {
        ScriptRun run = running.get();
        List<Bytes> request = List.of();
        Bytes reply;
        try {
            request = request(stack);
            reply = execute(run, request);
        } catch (CommandException e) {
            run.call.recordRejection(request, e.reply());
            RespWriter error = new RespWriter(RespWriter.NO_LIMIT);
            error.error(e.reply());
            reply = error.written();
        }
        stack.dropAbove(0);
        new ReplyToLua(stack, reply).push();
        if (reply.at(0) == '-') {
            run.noteError(reply);
            if (raises) {
                throw new LuaError();
            }
        }
        return 1;
    }

    private static Bytes execute(ScriptRun run, List<Bytes> request) {
        Command command = run.call.server().commands().resolve(Arguments.of(request));
        if (command == null) {
            throw new CommandException(UNKNOWN_COMMAND);
        }
        if (!command.accepts(request.size())) {
            throw new CommandException("ERR Wrong number of args calling Redis command from script");
        }
        if (command.has(Flag.NO_SCRIPT)) {
            throw new CommandException("ERR This Redis command is not allowed from script");
        }
        if (run.isReadOnly() && (command.has(Flag.WRITE) || WITH_EFFECTS.contains(command.name()))) {
            throw new CommandException("ERR Write commands are not allowed from read-only scripts.");
        }
        run.requireOneSlot(command, request);
        if (command.has(Flag.DENY_OOM)) {
            run.requireRoom();
        }
        if (command.has(Flag.WRITE)) {
            run.noteWrite();
        }
        if (run.mustStop()) {
            throw new CommandException("ERR the script was stopped");
        }
        return run.call.capture(request, run.protocol);
    }

    /** A number keeps all its digits, where Lua itself would write 14. */
    private static List<Bytes> request(LuaStack stack) {
        int count = stack.size();
        if (count == 0) {
            throw new CommandException("ERR Please specify at least one argument for this redis lib call");
        }
        List<Bytes> words = new ArrayList<>(count);
        for (int position = 1; position <= count; position++) {
            words.add(
                    switch (stack.type(position)) {
                        case STRING -> stack.string(position);
                        case NUMBER -> Doubles.format(stack.number(position) + 0.0);
                        default ->
                            throw new CommandException(
                                    "ERR Lua redis lib command arguments must be strings or integers");
                    });
        }
        return words;
    }

    private int checkPermission(LuaStack stack) {
        ScriptRun run = running.get();
        List<Bytes> request = request(stack);
        if (run.call.server().commands().resolve(Arguments.of(request)) == null) {
            throw new CommandException("ERR Invalid command passed to redis.acl_check_cmd()");
        }
        stack.push(run.call.isPermitted(request));
        return 1;
    }

    private int setProtocol(LuaStack stack) {
        int version = onlyArgument(stack, "setresp");
        if (version != 2 && version != 3) {
            throw new CommandException("ERR RESP version must be 2 or 3.");
        }
        running.get().protocol = version == 2 ? Protocol.RESP2 : Protocol.RESP3;
        return 0;
    }

    private static int replyTable(LuaStack stack, String field) {
        if (stack.size() != 1 || stack.type(1) != LuaType.STRING) {
            stack.pushTable("err", Bytes.of("ERR wrong number or type of arguments"));
        } else {
            stack.pushTable(field, field.equals("err") ? withCode(stack.string(1)) : stack.string(1));
        }
        return 1;
    }

    /** The first word is the error's code, unless it is the only one. */
    private static Bytes withCode(Bytes error) {
        Bytes text = error.startsWith(Bytes.of("-")) ? error.slice(1, error.length()) : error;
        return text.indexOf(' ', 0) >= 0 ? text : Bytes.of("ERR " + text);
    }

    private static int digest(LuaStack stack) {
        if (stack.size() != 1) {
            throw new CommandException("ERR wrong number of arguments");
        }
        stack.push(ScriptDigest.of(stack.type(1).isText() ? stack.stringArgument(1) : Bytes.EMPTY));
        return 1;
    }

    static int log(LuaStack stack) {
        int count = stack.size();
        if (count < 2) {
            throw new CommandException("ERR redis.log() requires two arguments or more.");
        }
        if (!stack.isNumeric(1)) {
            throw new CommandException("ERR First argument must be a number (log level).");
        }
        int level = (int) stack.number(1);
        if (level < 0 || level >= LOG_LEVELS.size()) {
            throw new CommandException("ERR Invalid log level.");
        }
        StringJoiner line = new StringJoiner(" ");
        for (int position = 2; position <= count; position++) {
            if (stack.type(position).isText()) {
                line.add(stack.stringArgument(position).toString());
            }
        }
        LOG_LEVELS.get(level).accept(line.toString());
        return 0;
    }

    /** Every write is journalled all the same: the journal is what a restart and a disk engine rebuild the data from. */
    private static int checkReplicationTargets(LuaStack stack) {
        if ((onlyArgument(stack, "set_repl") & ~REPL_ALL) != 0) {
            throw new CommandException(
                    "ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
        }
        return 0;
    }

    private static int confirmEffectsAreJournalled(LuaStack stack) {
        stack.push(true);
        return 1;
    }

    private static int onlyArgument(LuaStack stack, String function) {
        if (stack.size() != 1) {
            throw new CommandException("ERR redis." + function + "() requires one argument.");
        }
        return (int) stack.number(1);
    }
}
