package io.mortise.geo;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The commands that find the places within an area. Those that store are journalled as their result, since ties, {@code
 * ANY} and the last bit of a distance may come out otherwise on another server.
 */
final class Searching {
    private static final String UNIT = "<M | KM | FT | MI>";
    private static final String DETAILS = " [WITHCOORD] [WITHDIST] [WITHHASH]";
    private static final String COUNT = " [COUNT count:integer [ANY]]";
    private static final String RADIUS = " radius:double " + UNIT + DETAILS + COUNT + " [ASC | DESC]";
    private static final String BY_POINT = "key longitude:double latitude:double" + RADIUS;
    private static final String BY_MEMBER = "key member" + RADIUS;
    private static final String STORE = " [STORE key | STOREDIST key]";
    private static final String AREA = " <FROMMEMBER member | FROMLONLAT longitude:double latitude:double>"
            + " <BYRADIUS radius:double " + UNIT + " | BYBOX width:double height:double " + UNIT + ">"
            + " [ASC | DESC]" + COUNT;

    private Searching() {}

    static List<Command> commands() {
        return List.of(GEOSEARCH, GEOSEARCHSTORE, GEORADIUS, GEORADIUS_RO, GEORADIUSBYMEMBER, GEORADIUSBYMEMBER_RO);
    }

    private static final Command GEOSEARCH = Places.GEO
            .command("GEOSEARCH", "key" + AREA + DETAILS)
            .summary("Returns the places within a circle or a box.")
            .arity(-7)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, Form.SEARCH));

    private static final Command GEOSEARCHSTORE = Places.GEO
            .command("GEOSEARCHSTORE", "destination:key source:key" + AREA + " [STOREDIST]")
            .summary("Stores the places within a circle or a box, or their distances from its centre.")
            .arity(-8)
            .flags(WRITE, DENY_OOM)
            .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.at(2, READ, ACCESS))
            .handler(call -> search(call, Form.SEARCH_AND_STORE));

    private static final Command GEORADIUS = storing(
            Places.GEO
                    .command("GEORADIUS", BY_POINT + STORE)
                    .summary("Returns or stores the places within a distance of a point.")
                    .arity(-6),
            Form.RADIUS);

    private static final Command GEORADIUS_RO = Places.GEO
            .command("GEORADIUS_RO", BY_POINT)
            .summary("Returns the places within a distance of a point.")
            .arity(-6)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, Form.RADIUS_READ_ONLY));

    private static final Command GEORADIUSBYMEMBER = storing(
            Places.GEO
                    .command("GEORADIUSBYMEMBER", BY_MEMBER + STORE)
                    .summary("Returns or stores the places within a distance of a member.")
                    .arity(-5),
            Form.MEMBER);

    private static final Command GEORADIUSBYMEMBER_RO = Places.GEO
            .command("GEORADIUSBYMEMBER_RO", BY_MEMBER)
            .summary("Returns the places within a distance of a member.")
            .arity(-5)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, Form.MEMBER_READ_ONLY));

    private static void search(Call call, Form form) {
        new Query(call, form, call.keyspace().sortedSet(call.key(form.source))).answer(call);
    }

    private static Command storing(Command.Builder command, Form form) {
        return command.flags(WRITE, DENY_OOM)
                .keys(KeySpec.at(1, READ, ACCESS), destination("STORE", form), destination("STOREDIST", form))
                .findKeys((arguments, positions) -> findKeys(arguments, form, positions))
                .event("georadiusstore")
                .handler(call -> search(call, form));
    }

    private static KeySpec destination(String keyword, Form form) {
        return new KeySpec(
                new KeySpec.Keyword(keyword, form.firstOption), new KeySpec.Range(0, 1, 0), List.of(OVERWRITE, UPDATE));
    }

    /** A key spec stops at the first destination, but it is the last that is written. */
    private static void findKeys(Arguments arguments, Form form, IntConsumer positions) {
        positions.accept(form.source);
        for (Options options = arguments.options(form.firstOption); options.hasNext(); ) {
            boolean isDestination = options.accept("STORE", 1) || options.accept("STOREDIST", 1);
            int position = options.next();
            if (isDestination) {
                positions.accept(position);
            }
        }
    }
}
