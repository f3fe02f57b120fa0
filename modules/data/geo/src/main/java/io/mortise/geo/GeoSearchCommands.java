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
 * The commands that find the members within an area. A stored result is journalled in place of the request, because
 * ties, {@code ANY} and the last bit of a distance may differ on another server.
 */
final class GeoSearchCommands {
    private static final String UNIT = "<M | KM | FT | MI>";
    private static final String DETAILS = " [WITHCOORD] [WITHDIST] [WITHHASH]";
    private static final String COUNT = " [COUNT count:integer [ANY]]";
    private static final String RADIUS = " radius:double " + UNIT + DETAILS + COUNT + " [ASC | DESC]";
    private static final String BY_POINT = "key longitude:double latitude:double" + RADIUS;
    private static final String BY_MEMBER = "key member" + RADIUS;
    private static final String STORE = " [STORE key | STOREDIST key]";
    private static final String VERTEX = " <longitude:double latitude:double>";
    private static final String AREA = " <<FROMMEMBER member | FROMLONLAT longitude:double latitude:double>"
            + " <BYRADIUS radius:double " + UNIT + " | BYBOX width:double height:double " + UNIT + ">"
            + " | BYPOLYGON num-vertices:integer" + VERTEX.repeat(3) + "...> [ASC | DESC]" + COUNT;

    private GeoSearchCommands() {}

    static List<Command> commands() {
        return List.of(GEOSEARCH, GEOSEARCHSTORE, GEORADIUS, GEORADIUS_RO, GEORADIUSBYMEMBER, GEORADIUSBYMEMBER_RO);
    }

    private static final Command GEOSEARCH = GeoMemberCommands.GEO
            .command("GEOSEARCH", "key" + AREA + DETAILS)
            .summary("Returns the places within a circle, a box or a polygon.")
            .arity(-7)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, SearchSyntax.SEARCH));

    private static final Command GEOSEARCHSTORE = GeoMemberCommands.GEO
            .command("GEOSEARCHSTORE", "destination:key source:key" + AREA + " [STOREDIST]")
            .summary("Stores the places within a circle, a box or a polygon, or their distances from its centre.")
            .arity(-8)
            .flags(WRITE, DENY_OOM)
            .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.at(2, READ, ACCESS))
            .handler(call -> search(call, SearchSyntax.SEARCH_AND_STORE));

    private static final Command GEORADIUS = storeCommand(
            GeoMemberCommands.GEO
                    .command("GEORADIUS", BY_POINT + STORE)
                    .summary("Returns or stores the places within a distance of a point.")
                    .arity(-6),
            SearchSyntax.RADIUS);

    private static final Command GEORADIUS_RO = GeoMemberCommands.GEO
            .command("GEORADIUS_RO", BY_POINT)
            .summary("Returns the places within a distance of a point.")
            .arity(-6)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, SearchSyntax.RADIUS_READ_ONLY));

    private static final Command GEORADIUSBYMEMBER = storeCommand(
            GeoMemberCommands.GEO
                    .command("GEORADIUSBYMEMBER", BY_MEMBER + STORE)
                    .summary("Returns or stores the places within a distance of a member.")
                    .arity(-5),
            SearchSyntax.MEMBER);

    private static final Command GEORADIUSBYMEMBER_RO = GeoMemberCommands.GEO
            .command("GEORADIUSBYMEMBER_RO", BY_MEMBER)
            .summary("Returns the places within a distance of a member.")
            .arity(-5)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> search(call, SearchSyntax.MEMBER_READ_ONLY));

    private static void search(Call call, SearchSyntax form) {
        new GeoQuery(call, form, call.keyspace().sortedSet(call.key(form.source))).execute(call);
    }

    private static Command storeCommand(Command.Builder command, SearchSyntax form) {
        return command.flags(WRITE, DENY_OOM)
                .keys(KeySpec.at(1, READ, ACCESS), destination("STORE", form), destination("STOREDIST", form))
                .findKeys((arguments, positions) -> findKeys(arguments, form, positions))
                .event("georadiusstore")
                .handler(call -> search(call, form));
    }

    private static KeySpec destination(String keyword, SearchSyntax form) {
        return new KeySpec(
                new KeySpec.Keyword(keyword, form.firstOption), new KeySpec.Range(0, 1, 0), List.of(OVERWRITE, UPDATE));
    }

    /** If {@code STORE} is repeated, the last destination is written. A key specification would find only the first. */
    private static void findKeys(Arguments arguments, SearchSyntax form, IntConsumer positions) {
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
