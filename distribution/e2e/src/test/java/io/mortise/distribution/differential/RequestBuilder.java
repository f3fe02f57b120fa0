package io.mortise.distribution.differential;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.testkit.RequestSyntax;
import java.util.ArrayList;
import java.util.List;

/** A request while it is being made up. */
final class RequestBuilder {
    private static final int KEYS_PER_FAMILY = 5;

    private final SeededRandom dice;
    private final List<String> families;
    private final List<Object> words = new ArrayList<>();
    private int lastCount = 1;

    /** Starts an empty request, which may use the keys of the given families. */
    RequestBuilder(SeededRandom dice, List<String> families) {
        this.dice = dice;
        this.families = families;
    }

    SeededRandom dice() {
        return dice;
    }

    void add(Object word) {
        words.add(word);
    }

    /** Adds a small number, which says how many of something follow. */
    void addCount() {
        lastCount = dice.between(1, 3);
        add(lastCount);
    }

    int lastCount() {
        return lastCount;
    }

    /** Adds one of a family's few keys, or now and then another's, which likely has the wrong type. */
    void addKey(String family) {
        add(key(dice.percent(93) ? family : dice.pick(families)));
    }

    void addAnyKey() {
        add(key(dice.pick(families)));
    }

    private ByteString key(String family) {
        if (dice.percent(5)) {
            return RequestSyntax.parse(dice.percent(20) ? "\"\"" : "\"" + family + ":\\x00\\xff\\r\\n\"")
                    .argument(0);
        }
        return ByteString.of(family + ":" + dice.between(0, KEYS_PER_FAMILY - 1));
    }

    Request toRequest() {
        return Request.of(words);
    }
}
