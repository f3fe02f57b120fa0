package io.mortise.scripting;

import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_MANDATORY_KEYS;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.SKIP_MONITOR;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;

/** The two kinds of Lua program, each named as its container command, and what their commands have in common. */
enum ScriptKind {
    SCRIPT(CommandException.NOT_AN_INTEGER, "ERR SCRIPT FLUSH only support SYNC|ASYNC option"),
    FUNCTION("ERR Bad number of keys provided", "ERR FUNCTION FLUSH only supports SYNC|ASYNC option");

    /** Where the number of keys stands in a request that runs a program. */
    static final int KEY_COUNT = 2;

    private static final Family FAMILY = Family.of("scripting", "scripting");

    private final String badKeyCount;
    private final String badFlushOption;

    ScriptKind(String badKeyCount, String badFlushOption) {

        this.badKeyCount = badKeyCount;
        this.badFlushOption = badFlushOption;
    }

    /** Begins the declaration of a command that runs a program. Its name says whether it is read-only. */
    static Command.Builder runCommand(String name, String program) {
        Command.Builder command = command(name, program + " numkeys:integer [key...] [arg...]")
                .arity(-3)
                .flags(STALE, SKIP_MONITOR, NO_MANDATORY_KEYS, LONG_RUNNING);
        return name.endsWith("_RO")
                ? command.flags(READ_ONLY).keys(KeySpec.counted(KEY_COUNT, KeyFlag.READ, KeyFlag.ACCESS))
                : command.keys(KeySpec.counted(KEY_COUNT, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE));
    }

    Command.Builder subcommand(String name, String syntax) {
        return command(name() + " " + name, syntax);
    }

    Command killCommand(ScriptRunner runner, String summary) {
        return subcommand("KILL", "")
                .summary(summary)
                .arity(2)
                .flags(ALLOW_BUSY)
                .tips(Tip.ALL_SHARDS, Tip.ONE_SUCCEEDED)
                .handler(call -> {
                    runner.kill(this);
                    call.reply().ok();
                });
    }

    int keyCount(Call call) {
        long count = call.integer(KEY_COUNT, badKeyCount);
        if (count > call.count() - KEY_COUNT - 1) {
            throw new CommandException("ERR Number of keys can't be greater than number of args");
        }
        if (count < 0) {
            throw new CommandException("ERR Number of keys can't be negative");
        }
        return (int) count;
    }

    /** Either option frees the memory before the reply. */
    void checkFlushOption(Call call) {
        if (call.count() > 3 || (call.count() == 3 && !call.is(2, "SYNC") && !call.is(2, "ASYNC"))) {
            throw new CommandException(badFlushOption);
        }
    }

    String busyError() {
        return "BUSY Redis is busy running a script. You can only call " + name() + " KILL or SHUTDOWN NOSAVE.";
    }

    /** The cache and the libraries change only under the gate. */
    private static Command.Builder command(String name, String syntax) {
        return FAMILY.command(name, syntax).flags(NO_SCRIPT).scope(Scope.SERVER);
    }
}
