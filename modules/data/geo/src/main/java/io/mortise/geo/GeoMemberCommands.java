package io.mortise.geo;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedSetValue;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The commands that add places and look them up by name. */
final class GeoMemberCommands {
    static final Family GEO = Family.of("geo", "geo");

    private static final int ARGUMENTS_PER_MEMBER = 3;

    private GeoMemberCommands() {}

    static List<Command> commands() {
        return List.of(GEOADD, GEOPOS, GEOHASH, GEODIST);
    }

    private static final Command GEOADD = GEO.command(
                    "GEOADD", "key [NX | XX] [CH] <longitude:double latitude:double member>...")
            .summary("Adds places to a sorted set, or moves those that exist.")
            .arity(-5)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .event("zadd")
            .handler(GeoMemberCommands::add);

    private static void add(Call call) {
        boolean adds = true;
        boolean moves = true;
        boolean countsMoves = false;
        Options options = call.options(2);
        while (true) {
            if (options.accept("NX")) {
                moves = false;
            } else if (options.accept("XX")) {
                adds = false;
            } else if (options.accept("CH")) {
                countsMoves = true;
            } else {
                break;
            }
        }
        if (!options.hasNext() || options.remaining() % ARGUMENTS_PER_MEMBER != 0 || !(adds || moves)) {
            throw CommandException.syntax();
        }
        call.reply().integer(put(call, options.position(), adds, moves, countsMoves));
    }

    private static int put(Call call, int first, boolean adds, boolean moves, boolean countsMoves) {
        double[] scores = new double[(call.count() - first) / ARGUMENTS_PER_MEMBER];
        Arrays.setAll(scores, index -> Geohash.score(Point.parse(call, first + index * ARGUMENTS_PER_MEMBER)));
        SortedSetValue places = places(call);
        int counted = 0;
        for (int index = 0; index < scores.length; index++) {
            Bytes member = call.bytes(first + index * ARGUMENTS_PER_MEMBER + 2);
            if ((adds && moves) || adds == Double.isNaN(places.score(member))) {
                double before = places.put(member, scores[index]);
                counted += Double.isNaN(before) || (countsMoves && before != scores[index]) ? 1 : 0;
            }
        }
        return counted;
    }

    private static final Command GEOPOS = GEO.command("GEOPOS", "key [member...]")
            .summary("Returns the longitude and latitude of places.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> describeEach(call, point -> point.reply(call.reply()), Reply::nilArray));

    private static final Command GEOHASH = GEO.command("GEOHASH", "key [member...]")
            .summary("Returns the standard geohash strings of places.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> describeEach(call, point -> call.reply().bulk(Geohash.text(point)), Reply::nil));

    private static void describeEach(Call call, Consumer<Point> present, Consumer<Reply> absent) {
        SortedSetValue places = places(call);
        call.reply().array(call.count() - 2L);
        for (int position = 2; position < call.count(); position++) {
            Point point = Point.of(places, call.bytes(position));
            if (point == null) {
                absent.accept(call.reply());
            } else {
                present.accept(point);
            }
        }
    }

    private static final Command GEODIST = GEO.command("GEODIST", "key member1 member2 [M | KM | FT | MI]")
            .summary("Returns the distance between two places.")
            .arity(-4)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(GeoMemberCommands::distance);

    private static void distance(Call call) {
        if (call.count() > 5) {
            throw CommandException.syntax();
        }
        DistanceUnit unit = call.count() == 5 ? DistanceUnit.parse(call, 4) : DistanceUnit.M;
        SortedSetValue places = places(call);
        Point from = Point.of(places, call.bytes(2));
        Point to = Point.of(places, call.bytes(3));
        call.reply().bulkOrNil(from == null || to == null ? null : Bytes.of(unit.format(from.metresTo(to))));
    }

    private static SortedSetValue places(Call call) {
        return call.keyspace().sortedSet(call.key(1));
    }
}
