package io.mortise.strings;

import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.value.StringValue;
import java.util.List;

/** The {@code LCS} command. */
final class LcsCommand {
    private LcsCommand() {}

    static List<Command> commands() {
        return List.of(LCS);
    }

    private static final Command LCS = Family.STRING
            .command("LCS", "key1:key key2:key [LEN] [IDX] [MINMATCHLEN min-match-len:integer] [WITHMATCHLEN]")
            .summary("Finds the longest subsequence that two strings have in common.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.range(1, 1, 1, READ, ACCESS))
            .handler(LcsCommand::compare);

    private static void compare(Call call) {
        StringValue first = operand(call, 1);
        StringValue second = operand(call, 2);
        LcsOptions wanted = LcsOptions.read(call);
        // Redis limits the table at four bytes for each cell. The table here is smaller, so the limit mainly bounds the
        // time.
        if ((first.size() + 1) * (second.size() + 1) > call.server().settings().maxStringLength() / Integer.BYTES) {
            throw new CommandException("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
        }
        CommonSubsequence common = first.isEmpty() || second.isEmpty()
                ? new CommonSubsequence(Bytes.EMPTY, Bytes.EMPTY)
                : find(call, first, second);
        if (wanted.indexes()) {
            replyWithMatches(call.reply(), common, wanted);
        } else if (wanted.length()) {
            call.reply().integer(common.length());
        } else {
            call.reply().bulk(common.bytes());
        }
    }

    private static StringValue operand(Call call, int position) {
        try {
            return call.keyspace().string(call.key(position));
        } catch (CommandException wrongType) {
            throw new CommandException("ERR The specified keys must contain string values");
        }
    }

    private static CommonSubsequence find(Call call, StringValue first, StringValue second) {
        Bytes rows = first.bytes();
        Bytes columns = second.bytes();
        call.requireRoom(1, CommonSubsequence.bytesNeeded(rows.length(), columns.length()));
        return new CommonSubsequence(rows, columns);
    }

    private static void replyWithMatches(Reply reply, CommonSubsequence common, LcsOptions wanted) {
        List<CommonSubsequence.Match> matches = common.matches().stream()
                .filter(match -> match.length() >= wanted.shortestMatch())
                .toList();
        reply.map(2);
        reply.bulk("matches");
        reply.array(matches.size());
        for (CommonSubsequence.Match match : matches) {
            reply.array(wanted.matchLengths() ? 3 : 2);
            replyWithRange(reply, match.inFirst(), match.length());
            replyWithRange(reply, match.inSecond(), match.length());
            if (wanted.matchLengths()) {
                reply.integer(match.length());
            }
        }
        reply.bulk("len");
        reply.integer(common.length());
    }

    private static void replyWithRange(Reply reply, long start, long length) {
        reply.array(2);
        reply.integer(start);
        reply.integer(start + length - 1);
    }

    /** The options of {@code LCS}. */
    private record LcsOptions(boolean length, boolean indexes, long shortestMatch, boolean matchLengths) {
        static LcsOptions read(Call call) {
            boolean length = false;
            boolean indexes = false;
            long shortestMatch = 0;
            boolean matchLengths = false;
            for (Options options = call.options(3); options.hasNext(); ) {
                if (options.accept("LEN")) {
                    length = true;
                } else if (options.accept("IDX")) {
                    indexes = true;
                } else if (options.accept("MINMATCHLEN", 1)) {
                    shortestMatch = call.integer(options.next());
                } else if (options.accept("WITHMATCHLEN")) {
                    matchLengths = true;
                } else {
                    throw CommandException.syntax();
                }
            }
            if (length && indexes) {
                throw new CommandException("ERR If you want both the length and indexes, please just use IDX.");
            }
            return new LcsOptions(length, indexes, shortestMatch, matchLengths);
        }
    }
}
