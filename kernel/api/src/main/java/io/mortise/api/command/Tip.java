package io.mortise.api.command;

/**
 * A hint in {@code COMMAND INFO} that tells cluster clients where to send a request, and how to combine the replies.
 */
public enum Tip {
    /** Send the request to every primary and replica. */
    ALL_NODES("request_policy:all_nodes"),
    /** Send the request to every primary. */
    ALL_SHARDS("request_policy:all_shards"),
    /** Split the request by the slots of its keys. */
    MULTI_SHARD("request_policy:multi_shard"),
    /** Routing needs code that is specific to the command. */
    SPECIAL_REQUEST("request_policy:special"),
    /** The request succeeds if it succeeds on one node. */
    ONE_SUCCEEDED("response_policy:one_succeeded"),
    /** The request succeeds if it succeeds on every node. */
    ALL_SUCCEEDED("response_policy:all_succeeded"),
    /** Combine the replies with a logical AND. */
    LOGICAL_AND("response_policy:agg_logical_and"),
    /** Take the smallest reply. */
    MINIMUM("response_policy:agg_min"),
    /** Add the replies up. */
    SUM("response_policy:agg_sum"),
    /** Combining the replies needs code that is specific to the command. */
    SPECIAL_RESPONSE("response_policy:special"),
    /** The reply may differ even if the data is the same. */
    NONDETERMINISTIC("nondeterministic_output"),
    /** The order of the reply's elements may differ even if the data is the same. */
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
