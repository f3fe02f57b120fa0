package io.mortise.cluster.topology;

/**
 * One side's mark on a slot that is moving.
 *
 * @param peer the shard on the other side
 * @param stamp the topology's version when the mark was made, which tells it from a later one on the same slot
 */
public record Move(String peer, long stamp) {}
