package io.mortise.search;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;

/** The kinds of search command, by what they lock. */
final class SearchFamily {

    static final Family FAMILY = Family.of("search", "search");

    private SearchFamily() {}

    /** Changes a definition, which needs the whole server for a moment. */
    static Command.Builder defining(String name, String syntax, int arity, String summary) {
        return FAMILY.command(name, syntax)
                .summary(summary)
                .arity(arity)
                .flags(Flag.WRITE)
                .scope(Scope.SERVER);
    }

    /** Reads only definitions and counters. */
    static Command.Builder describing(String name, String syntax, int arity, String summary) {
        return FAMILY.command(name, syntax)
                .summary(summary)
                .arity(arity)
                .flags(Flag.READ_ONLY)
                .scope(Scope.CONCURRENT);
    }

    /** Reads an index, on a background thread and beside other commands. */
    static Command.Builder querying(String name, String syntax, int arity, String summary) {
        return describing(name, syntax, arity, summary).flags(Flag.LONG_RUNNING);
    }

    static String text(Arguments request, int position) {
        return Text.decode(request.bytes(position));
    }

    static ArgumentReader reader(Arguments request, int from) {
        return new ArgumentReader(ArgumentReader.copy(request, from));
    }
}
