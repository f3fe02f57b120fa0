package io.mortise.cluster.topology;

/**
 * The {@code MIGRATING} or {@code IMPORTING} mark on a slot.
 *
 * @param peer the shard on the other side
 * @param stamp the topology's version when the mark was set. It distinguishes this mark from a later one on the slot.
 */
public record MigrationMark(String peer, long stamp) {}
