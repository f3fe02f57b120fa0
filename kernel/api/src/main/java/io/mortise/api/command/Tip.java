package io.mortise.api.command;

/** What {@code COMMAND INFO} tells cluster clients and proxies: where to send a request, and how to join the replies. */
public enum Tip {
    /** Goes to every primary and replica. */
    ALL_NODES("request_policy:all_nodes"),
    /** Goes to every primary. */
    ALL_SHARDS("request_policy:all_shards"),
    /** Is split by the slots of its keys. */
    MULTI_SHARD("request_policy:multi_shard"),
    /** Is routed in a way of its own. */
    SPECIAL_REQUEST("request_policy:special"),
    /** Succeeds if one node does. */
    ONE_SUCCEEDED("response_policy:one_succeeded"),
    /** Succeeds if every node does. */
    ALL_SUCCEEDED("response_policy:all_succeeded"),
    /** The replies are joined by a logical and. */
    LOGICAL_AND("response_policy:agg_logical_and"),
    /** The least reply counts. */
    MINIMUM("response_policy:agg_min"),
    /** The replies are added up. */
    SUM("response_policy:agg_sum"),
    /** The replies are joined in a way of their own. */
    SPECIAL_RESPONSE("response_policy:special"),
    /** The same data may give another reply. */
    NONDETERMINISTIC("nondeterministic_output"),
    /** The same data may give the reply's elements in another order. */
    UNORDERED("nondeterministic_output_order");

    private final String redisName;

    Tip(String redisName) {
        this.redisName = redisName;
    }

    /** The name in {@code COMMAND INFO}. */
    public String redisName() {
        return redisName;
    }
}
