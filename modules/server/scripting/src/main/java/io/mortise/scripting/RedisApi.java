package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.lua.library.Library;
import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.number.NumberFormatter;
import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table {@code redis}, through which a running program reaches the server. */
final class RedisApi {
    static final String UNKNOWN_COMMAND = "ERR Unknown Redis command called from script";

    private static final Logger LOG = LoggerFactory.getLogger(RedisApi.class);
    private static final List<Consumer<String>> LOG_LEVELS = List.of(LOG::trace, LOG::debug, LOG::info, LOG::warn);
    private static final int REPL_ALL = 3;

    /** A command can take any time, so there is a poll after every few. */
    private static final int WORK_PER_COMMAND = 100;

    /** No writes, but not for read-only programs either, since they can reach replicas. */
    private static final Set<String> WITH_EFFECTS = Set.of("publish", "spublish", "pfcount");

    private RedisApi() {}

    /** What a library sees too while it loads. */
    static Library basics() {
        int version = Stream.of(Server.REDIS_VERSION.split("\\."))
                .mapToInt(Integer::parseInt)
                .reduce(0, (high, low) -> high << 8 | low);
        return new Library()
                .function("log", raising(RedisApi::log))
                .number("LOG_DEBUG", 0)
                .number("LOG_VERBOSE", 1)
                .number("LOG_NOTICE", 2)
                .number("LOG_WARNING", 3)
                .text("REDIS_VERSION", Server.REDIS_VERSION)
                .number("REDIS_VERSION_NUM", version);
    }

    static Library create() {
        return basics().function("call", call -> call(call, true))
                .function("pcall", call -> call(call, false))
                .function("acl_check_cmd", raising(RedisApi::checkPermission))
                .function("setresp", raising(RedisApi::setProtocol))
                .function("error_reply", call -> replyTable(call, true))
                .function("status_reply", call -> replyTable(call, false))
                .function("sha1hex", raising(RedisApi::digest))
                .function("set_repl", raising(RedisApi::checkReplicationTargets))
                .function("replicate_commands", call -> call.result(true))
                .number("REPL_NONE", 0)
                .number("REPL_AOF", 1)
                .number("REPL_SLAVE", 2)
                .number("REPL_REPLICA", 2)
                .number("REPL_ALL", REPL_ALL);
    }

    /** Lets a builtin throw a {@link CommandException}, which the script gets as the table for an error reply. */
    static Builtin.Body raising(Builtin.Body body) {
        return call -> {
            try {
                return body.invoke(call);
            } catch (CommandException e) {
                Interpreter lua = call.interpreter();
                throw new LuaError(ReplyFields.wrap(lua, ReplyFields.ERROR, ReplyFields.copy(lua, e.reply())));
            }
        };
    }

    /** The global function "pcall". As in Redis, it catches the error of a command as its text, and follows any other
     * table with that table's field {@code err}.
     */
    static int protectedCall(Invocation call) {
        call.any(1);
        int count = call.protectedCall(call.count() - 1, error -> error);
        if (Values.isTrue(call.peek(count)) || !(call.peek(1) instanceof LuaTable error)) {
            return count;
        }
        Object text = call.interpreter().index(error, ReplyFields.ERROR);
        if (Values.isText(text)) {
            call.pop();
        }
        call.push(text);
        return Values.isText(text) ? 2 : 3;
    }

    /** A number keeps all its digits, where Lua itself would write 14. */
    static Bytes toArgument(double number) {
        return Double.isNaN(number) ? Bytes.wrap(NumberFormatter.format(number)) : Doubles.format(number + 0.0);
    }

    private static int call(Invocation call, boolean raises) {
        Interpreter lua = call.interpreter();
        ScriptRun run = runOf(call);
        List<Bytes> request = List.of();
        Bytes reply;
        lua.work(WORK_PER_COMMAND);
        try {
            request = request(call);
            reply = execute(run, request);
        } catch (CommandException e) {
            run.call.recordRejection(request, e.reply());
            return fail(call, e.reply(), !request.isEmpty(), raises);
        }
        return reply.at(0) == '-'
                ? fail(call, reply.slice(1, reply.length() - 2), true, raises)
                : call.result(ReplyToLua.convert(lua, reply));
    }

    private static int fail(Invocation call, Bytes message, boolean isOfCommand, boolean raises) {
        runOf(call).noteError(message);
        Interpreter lua = call.interpreter();
        LuaTable error = isOfCommand
                ? ReplyToLua.error(lua, message)
                : ReplyFields.wrap(lua, ReplyFields.ERROR, ReplyFields.copy(lua, message));
        if (raises) {
            throw new LuaError(error);
        }
        return call.result(error);
    }

    private static Bytes execute(ScriptRun run, List<Bytes> request) {
        Command command = run.server.commands().resolve(Arguments.of(request));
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
        return run.call.capture(request, run.protocol);
    }

    private static List<Bytes> request(Invocation call) {
        if (call.count() == 0) {
            throw new CommandException("ERR Please specify at least one argument for this redis lib call");
        }
        Bytes[] arguments = new Bytes[call.count()];
        for (int index = 0; index < arguments.length; index++) {
            Object value = call.get(index + 1);
            if (value instanceof LuaString string) {
                arguments[index] = Bytes.wrap(string.bytes());
            } else if (value instanceof Double number) {
                arguments[index] = toArgument(number);
            } else {
                throw new CommandException("ERR Lua redis lib command arguments must be strings or integers");
            }
        }
        return Arrays.asList(arguments);
    }

    private static int checkPermission(Invocation call) {
        ScriptRun run = runOf(call);
        List<Bytes> request = request(call);
        if (run.server.commands().resolve(Arguments.of(request)) == null) {
            throw new CommandException("ERR Invalid command passed to redis.acl_check_cmd()");
        }
        return call.result(run.call.isPermitted(request));
    }

    private static int setProtocol(Invocation call) {
        int version = onlyArgument(call, "setresp");
        if (version != 2 && version != 3) {
            throw new CommandException("ERR RESP version must be 2 or 3.");
        }
        runOf(call).protocol = version == 2 ? Protocol.RESP2 : Protocol.RESP3;
        return 0;
    }

    private static int replyTable(Invocation call, boolean isError) {
        Interpreter lua = call.interpreter();
        if (call.count() != 1 || !(call.get(1) instanceof LuaString text)) {
            return call.result(
                    ReplyFields.wrap(lua, ReplyFields.ERROR, LuaString.of("ERR wrong number or type of arguments")));
        }
        return call.result(
                isError
                        ? ReplyFields.wrap(lua, ReplyFields.ERROR, withCode(lua, text))
                        : ReplyFields.wrap(lua, ReplyFields.OK, text));
    }

    /** The first word is the error's code, unless it is the only one. */
    private static LuaString withCode(Interpreter lua, LuaString error) {
        String text = error.toCString().replaceFirst("^-", "");
        return ReplyFields.copy(lua, Bytes.wrap((text.contains(" ") ? text : "ERR " + text).getBytes(ISO_8859_1)));
    }

    private static int digest(Invocation call) {
        if (call.count() != 1) {
            throw new CommandException("ERR wrong number of arguments");
        }
        LuaString text = Values.isText(call.get(1)) ? call.string(1) : LuaString.EMPTY;
        call.interpreter().workOnBytes(text.length());
        return call.result(ReplyFields.copy(call.interpreter(), ScriptDigest.of(Bytes.wrap(text.bytes()))));
    }

    private static int log(Invocation call) {
        if (call.count() < 2) {
            throw new CommandException("ERR redis.log() requires two arguments or more.");
        }
        if (Values.toNumber(call.get(1)) == null) {
            throw new CommandException("ERR First argument must be a number (log level).");
        }
        int level = call.integer(1);
        if (level < 0 || level >= LOG_LEVELS.size()) {
            throw new CommandException("ERR Invalid log level.");
        }
        LuaBuffer line = new LuaBuffer(call.interpreter());
        for (int position = 2; position <= call.count(); position++) {
            if (Values.isText(call.get(position))) {
                line.add(line.size() == 0 ? "" : " ");
                line.add(call.string(position).bytes());
            }
        }
        call.interpreter().work(WORK_PER_COMMAND);
        LOG_LEVELS.get(level).accept(Bytes.wrap(line.toLuaString().bytes()).toString());
        return 0;
    }

    /** Every write is journalled all the same: the journal is what a restart and a disk engine rebuild the data from. */
    private static int checkReplicationTargets(Invocation call) {
        if ((onlyArgument(call, "set_repl") & ~REPL_ALL) != 0) {
            throw new CommandException(
                    "ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
        }
        return 0;
    }

    private static int onlyArgument(Invocation call, String function) {
        if (call.count() != 1) {
            throw new CommandException("ERR redis." + function + "() requires one argument.");
        }
        return Values.toNumber(call.get(1)) == null ? 0 : call.integer(1);
    }

    /** A library that is being loaded cannot reach these functions. */
    private static ScriptRun runOf(Invocation call) {
        return (ScriptRun) call.interpreter().host();
    }
}
