package io.mortise.pubsub;

/** The three kinds of topic that a client can subscribe to: channels, patterns and shard channels. */
enum TopicKind {
    CHANNEL(""),
    PATTERN("p"),
    SHARD_CHANNEL("s");

    private final String prefix;

    TopicKind(String prefix) {
        this.prefix = prefix;
    }

    /**
     * The variant, such as {@code psubscribe}, of {@code subscribe}, {@code unsubscribe}, {@code message} or
     * {@code sub}.
     */
    String variantOf(String stem) {
        return prefix.concat(stem);
    }
}
