package io.mortise.distribution.differential;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One form of a command: how to make up requests, and how to judge the replies. */
public final class CommandTemplate {
    private static final int MUTATED_PERCENT = 20;

    /** Brings the reference to Mortise's state, after a command in which each made its own random choice. */
    @FunctionalInterface
    public interface Realignment {
        /** Returns the requests for the reference. It is called only if the replies agree without being equal. */
        List<Request> requests(Request request, Reply expected, Reply actual);
    }

    private final TemplateParser.Rule syntax;
    private int weight = 1;
    private Comparison comparison = Comparison.EXACT;
    private Optional<Realignment> realignment = Optional.empty();
    private boolean mutated = true;
    private boolean expiring;
    private boolean eventsCompared = true;
    private DoublePredicate avoided = number -> false;
    private Predicate<Request> excluded = request -> false;

    CommandTemplate(TemplateParser.Rule syntax) {
        this.syntax = syntax;
    }

    /** Sends this command that many times as often as others. */
    public CommandTemplate weight(int times) {
        weight = times;
        return this;
    }

    /** Sets how replies are compared. Errors must always be equal. */
    public CommandTemplate compare(Comparison how) {
        comparison = how;
        return this;
    }

    /** Keeps the servers in step after a write that depends on chance. Such a command stays out of transactions. */
    public CommandTemplate realign(Realignment how) {
        realignment = Optional.of(how);
        return this;
    }

    /** Sends only what the syntax allows, for a command that a mutation could make block or change the session. */
    public CommandTemplate unmutated() {
        mutated = false;
        return this;
    }

    /** Keeps mutations from bringing in a number in this range, such as a count that asks for gigabytes. */
    public CommandTemplate avoiding(double min, double max) {
        avoided = avoided.or(number -> number >= min && number <= max);
        return this;
    }

    /** Marks a command that takes a time to live, which a mutation must not make so short that it ends in the run. */
    public CommandTemplate expiring() {
        expiring = true;
        return avoiding(1, 10_000_000);
    }

    /** Never sends the requests, mutated or not, that the test holds for. */
    public CommandTemplate except(Predicate<Request> test) {
        excluded = excluded.or(test);
        return this;
    }

    /** Leaves the keyspace events uncompared, where Mortise's are meant to differ from the reference's. */
    public CommandTemplate ignoringEvents() {
        eventsCompared = false;
        return this;
    }

    boolean comparesEvents() {
        return eventsCompared;
    }

    int weight() {
        return weight;
    }

    boolean isExpiring() {
        return expiring;
    }

    Comparison comparison() {
        return comparison;
    }

    Optional<Realignment> realignment() {
        return realignment;
    }

    /** Makes up a request; nothing if it came out as one that must not be sent. */
    Optional<Request> generate(RequestBuilder draft) {
        syntax.write(draft);
        Request valid = draft.toRequest();
        Request request = mutated && draft.dice().percent(MUTATED_PERCENT) ? Mutation.of(valid, draft.dice()) : valid;
        return excluded.test(request) || bringsInAvoidedNumber(valid, request)
                ? Optional.empty()
                : Optional.of(request);
    }

    /** A number that follows the same word as before has kept its meaning; any other is new. */
    private boolean bringsInAvoidedNumber(Request valid, Request mutant) {
        List<ByteString> words = mutant.arguments();
        return IntStream.range(1, words.size())
                .filter(index ->
                        DecimalArguments.parse(words.get(index)).stream().anyMatch(avoided))
                .anyMatch(index ->
                        Collections.indexOfSubList(valid.arguments(), words.subList(index - 1, index + 1)) < 0);
    }
}
