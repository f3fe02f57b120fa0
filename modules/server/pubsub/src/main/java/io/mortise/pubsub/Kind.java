package io.mortise.pubsub;

/** The three kinds of topic that a client can subscribe to, each with its own names and words. */
enum Kind {
    CHANNEL(""),
    PATTERN("p"),
    SHARD_CHANNEL("s");

    private final String prefix;

    Kind(String prefix) {
        this.prefix = prefix;
    }

    /** This kind's form of {@code subscribe}, {@code unsubscribe}, {@code message} or {@code sub}. */
    String word(String stem) {
        return prefix.concat(stem);
    }
}
