package io.mortise.search;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.SortedMapValue;
import io.mortise.search.match.TopK;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import io.mortise.search.text.Words;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Completion of prefixes. The suggestions are the value of a key, and belong to no index.
 *
 * <pre>
 * field:  the text in lower case
 * value:  | score: 8 | the text's length: 4 | the text as it was first given | payload |
 * </pre>
 */
final class SuggestionCommands {

    static final DataType TYPE = new DataType("suggestions", 1);

    private static final int MAX_TEXT_BYTES = 1024;

    private record Suggestion(Bytes text, double score, Bytes payload) {

        static Suggestion decode(Bytes value) {
            ByteBuffer header = ByteBuffer.wrap(value.array(), value.offset(), value.length());
            double score = header.getDouble();
            int end = Double.BYTES + Integer.BYTES + header.getInt();
            return new Suggestion(
                    value.slice(Double.BYTES + Integer.BYTES, end), score, value.slice(end, value.length()));
        }

        Bytes encode() {
            return Bytes.wrap(ByteBuffer.allocate(Double.BYTES + Integer.BYTES + text.length() + payload.length())
                    .putDouble(score)
                    .putInt(text.length())
                    .put(text.toArray())
                    .put(payload.toArray())
                    .array());
        }
    }

    private SuggestionCommands() {}

    static List<Command> commands() {
        KeySpec read = KeySpec.at(1, KeyFlag.READ, KeyFlag.ACCESS);
        return List.of(
                SearchFamily.FAMILY
                        .command("FT.SUGADD", "key text score:double [INCR] [PAYLOAD payload]")
                        .summary("Adds a suggestion, and returns how many there are.")
                        .arity(-4)
                        .flags(Flag.WRITE, Flag.DENY_OOM)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.UPDATE))
                        .handler(SuggestionCommands::add),
                SearchFamily.FAMILY
                        .command("FT.SUGGET", "key prefix [FUZZY] [WITHSCORES] [WITHPAYLOADS] [MAX count:integer]")
                        .summary("Returns the best suggestions that begin with a prefix.")
                        .arity(-3)
                        .flags(Flag.READ_ONLY, Flag.LONG_RUNNING)
                        .keys(read)
                        .handler(SuggestionCommands::get),
                SearchFamily.FAMILY
                        .command("FT.SUGDEL", "key text")
                        .summary("Deletes a suggestion.")
                        .arity(3)
                        .flags(Flag.WRITE)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.DELETE))
                        .handler(
                                call -> call.reply().oneOrZero(suggestions(call).remove(folded(call)))),
                SearchFamily.FAMILY
                        .command("FT.SUGLEN", "key")
                        .summary("Returns the number of suggestions.")
                        .arity(2)
                        .flags(Flag.READ_ONLY)
                        .keys(read)
                        .handler(call -> call.reply().integer(suggestions(call).size())));
    }

    private static void add(Call call) {
        double score = call.decimal(3, "ERR invalid score");
        boolean increments = false;
        Bytes payload = null;
        for (ArgumentReader reader = SearchFamily.reader(call, 4); reader.hasNext(); ) {
            switch (reader.keyword()) {
                case "INCR" -> increments = true;
                case "PAYLOAD" -> payload = reader.bytes();
                default -> throw reader.unknown();
            }
        }
        if (call.bytes(2).isEmpty() || call.bytes(2).length() > MAX_TEXT_BYTES || !Double.isFinite(score)) {
            throw new CommandException("ERR a suggestion needs 1 to " + MAX_TEXT_BYTES + " bytes, and a finite score");
        }
        SortedMapValue map = suggestions(call);
        Bytes stored = map.get(folded(call));
        Suggestion old = stored == null ? new Suggestion(call.bytes(2), 0, Bytes.EMPTY) : Suggestion.decode(stored);
        map.put(
                folded(call),
                new Suggestion(
                                old.text(),
                                score + (increments ? old.score() : 0),
                                requireNonNullElse(payload, old.payload()))
                        .encode());
        call.reply().integer(map.size());
    }

    private static void get(Call call) {
        Set<String> flags = new HashSet<>();
        int count = 5;
        for (ArgumentReader reader = SearchFamily.reader(call, 3); reader.hasNext(); ) {
            String option = reader.keyword();
            switch (option) {
                case "FUZZY", "WITHSCORES", "WITHPAYLOADS" -> flags.add(option);
                case "MAX" -> count = reader.count();
                default -> throw reader.unknown();
            }
        }
        List<Suggestion> best = best(suggestions(call), folded(call), flags.contains("FUZZY"), count);
        Reply reply = call.reply();
        flags.remove("FUZZY");
        reply.array(best.size() * (1L + flags.size()));
        for (Suggestion suggestion : best) {
            reply.bulk(suggestion.text());
            if (flags.contains("WITHSCORES")) {
                reply.decimal(suggestion.score());
            }
            if (flags.contains("WITHPAYLOADS")) {
                reply.bulkOrNil(suggestion.payload().isEmpty() ? null : suggestion.payload());
            }
        }
    }

    /** A suggestion's score falls with the length that it adds to the prefix, and with a typing error. */
    private static List<Suggestion> best(SortedMapValue map, Bytes prefix, boolean isFuzzy, int count) {
        String typed = Text.decode(prefix);
        TopK<Suggestion> best = new TopK<>(
                count, Comparator.comparingDouble(Suggestion::score).reversed().thenComparing(Suggestion::text));
        map.visitFrom(isFuzzy ? Bytes.EMPTY : prefix, (field, value) -> {
            boolean isExact = field.startsWith(prefix);
            if (isExact || (isFuzzy && Words.startsWithin(Text.decode(field), typed, 1))) {
                Suggestion found = Suggestion.decode(value.copy());
                double score = found.score()
                        / Math.sqrt(1 + Math.abs(field.length() - prefix.length()))
                        * (isExact ? 1 : Math.exp(-2));
                best.add(new Suggestion(found.text(), score, found.payload()));
            }
            return isExact || isFuzzy;
        });
        return best.sorted();
    }

    private static SortedMapValue suggestions(Call call) {
        return call.keyspace().map(call.key(1), TYPE);
    }

    private static Bytes folded(Call call) {
        return Text.encode(Text.lower(SearchFamily.text(call, 2)));
    }
}
