package io.mortise.geo;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed search request. Errors are reported in the same order as in Redis. */
final class GeoQuery {
    private static final int NOWHERE = -1;
    private static final Comparator<AreaSearch.Match> NEAREST_FIRST =
            (first, second) -> Double.compare(first.metres(), second.metres());

    private final Arguments arguments;
    private final SortedSetValue places;

    /** Null only if the key is missing, so that {@code FROMMEMBER} has no member to look up. */
    private @Nullable Point centre;

    private @Nullable SearchArea shape;
    private @Nullable Polygon polygon;
    private boolean fromMember;
    private boolean fromPoint;
    private @Nullable Comparator<AreaSearch.Match> order;
    private long count;
    private boolean any;
    private boolean withDistance;
    private boolean withHash;
    private boolean withPoint;
    private int destination;
    private boolean storesDistance;

    GeoQuery(Arguments arguments, SearchSyntax form, SortedSetValue places) {
        this.arguments = arguments;
        this.places = places;
        destination = form == SearchSyntax.SEARCH_AND_STORE ? 1 : NOWHERE;
        if (form == SearchSyntax.RADIUS || form == SearchSyntax.RADIUS_READ_ONLY) {
            centre = Point.parse(arguments, 2);
            shape = SearchArea.circle(arguments, 4);
        } else if (!form.namesArea() && !places.isEmpty()) {
            centre = locate(2);
            shape = SearchArea.circle(arguments, 3);
        }
        for (Options options = arguments.options(form.firstOption); options.hasNext(); ) {
            if (!(form.namesArea() && acceptArea(options))
                    && !acceptSelection(options)
                    && !acceptDetail(options)
                    && !acceptStore(options, form)) {
                throw CommandException.syntax();
            }
        }
        check(form);
    }

    /** Runs the search, and replies with the matches or stores them. */
    void execute(Call call) {
        List<AreaSearch.Match> matches = select(find(any ? count : Long.MAX_VALUE));
        if (destination != NOWHERE) {
            store(call, matches);
            return;
        }
        Reply reply = call.reply();
        reply.array(matches.size());
        for (AreaSearch.Match match : matches) {
            describe(reply, match);
        }
    }

    private List<AreaSearch.Match> find(long limit) {
        if (polygon != null) {
            return AreaSearch.find(places, polygon, limit);
        }
        return centre == null || shape == null ? new ArrayList<>() : AreaSearch.find(places, centre, shape, limit);
    }

    private List<AreaSearch.Match> select(List<AreaSearch.Match> matches) {
        boolean tooMany = count > 0 && count < matches.size();
        if (order != null || (count > 0 && !any)) {
            matches.sort(order != null ? order : NEAREST_FIRST);
        }
        return tooMany ? matches.subList(0, (int) count) : matches;
    }

    private void describe(Reply reply, AreaSearch.Match match) {
        int details = (withDistance ? 1 : 0) + (withHash ? 1 : 0) + (withPoint ? 1 : 0);
        if (details > 0) {
            reply.array(1L + details);
        }
        reply.bulk(match.member());
        if (withDistance) {
            reply.bulk(unit().format(match.metres()));
        }
        if (withHash) {
            reply.integer((long) match.score());
        }
        if (withPoint) {
            Geohash.point(match.score()).reply(reply);
        }
    }

    private void store(Call call, List<AreaSearch.Match> matches) {
        call.requireRoomToStore(matches.stream().map(AreaSearch.Match::member).toList());
        // The members are views of the source, which may also be the destination.
        List<Bytes> members =
                matches.stream().map(match -> match.member().copy()).toList();
        Key key = call.key(destination);
        call.keyspace().delete(key);
        SortedSetValue stored = call.keyspace().sortedSet(key);
        for (int index = 0; index < members.size(); index++) {
            AreaSearch.Match match = matches.get(index);
            stored.put(members.get(index), storesDistance ? unit().fromMetres(match.metres()) : match.score());
        }
        call.reply().integer(members.size());
    }

    private DistanceUnit unit() {
        return shape == null ? DistanceUnit.M : shape.unit();
    }

    private boolean acceptArea(Options options) {
        if (!fromPoint && !fromMember && shape == null && options.accept("BYPOLYGON", 2)) {
            polygon = Polygon.parse(arguments, options);
        } else if (polygon != null) {
            return false;
        } else if (!fromPoint && options.accept("FROMMEMBER", 1)) {
            int member = options.next();
            centre = places.isEmpty() ? null : locate(member);
            fromMember = true;
        } else if (!fromMember && options.accept("FROMLONLAT", 2)) {
            centre = Point.parse(arguments, take(options, 2));
            fromPoint = true;
        } else if ((shape == null || shape.round()) && options.accept("BYRADIUS", 2)) {
            shape = SearchArea.circle(arguments, take(options, 2));
        } else if ((shape == null || !shape.round()) && options.accept("BYBOX", 3)) {
            shape = SearchArea.box(arguments, take(options, 3));
        } else {
            return false;
        }
        return true;
    }

    private boolean acceptSelection(Options options) {
        if (options.accept("ASC")) {
            order = NEAREST_FIRST;
        } else if (options.accept("DESC")) {
            order = NEAREST_FIRST.reversed();
        } else if (options.accept("ANY")) {
            any = true;
        } else if (options.accept("COUNT", 1)) {
            count = arguments.integer(options.next());
            if (count <= 0) {
                throw new CommandException("ERR COUNT must be > 0");
            }
        } else {
            return false;
        }
        return true;
    }

    private boolean acceptDetail(Options options) {
        if (options.accept("WITHDIST")) {
            withDistance = true;
        } else if (options.accept("WITHHASH")) {
            withHash = true;
        } else if (options.accept("WITHCOORD")) {
            withPoint = true;
        } else {
            return false;
        }
        return true;
    }

    private boolean acceptStore(Options options, SearchSyntax form) {
        if (form == SearchSyntax.SEARCH_AND_STORE && options.accept("STOREDIST")) {
            storesDistance = true;
        } else if (form.namesDestination() && (options.accept("STORE", 1) || options.accept("STOREDIST", 1))) {
            destination = options.next();
            storesDistance = arguments.is(destination - 1, "STOREDIST");
        } else {
            return false;
        }
        return true;
    }

    private void check(SearchSyntax form) {
        if (destination != NOWHERE && (withDistance || withHash || withPoint)) {
            throw new CommandException("ERR " + (form.namesArea() ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
                    + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
        }
        if (form.namesArea() && polygon == null && !fromMember && !fromPoint) {
            throw exactlyOneOf("FROMMEMBER or FROMLONLAT");
        }
        if (form.namesArea() && polygon == null && shape == null) {
            throw exactlyOneOf("BYRADIUS and BYBOX");
        }
        if (any && count == 0) {
            throw new CommandException("ERR the ANY argument requires COUNT argument");
        }
    }

    private CommandException exactlyOneOf(String choices) {
        return new CommandException("ERR exactly one of " + choices + " can be specified for " + arguments.bytes(0));
    }

    private Point locate(int position) {
        Point point = Point.of(places, arguments.bytes(position));
        if (point == null) {
            throw new CommandException("ERR could not decode requested zset member");
        }
        return point;
    }

    /** Consumes that many arguments, and returns the position of the first. */
    private static int take(Options options, int length) {
        int first = options.position();
        for (int taken = 0; taken < length; taken++) {
            options.next();
        }
        return first;
    }
}
