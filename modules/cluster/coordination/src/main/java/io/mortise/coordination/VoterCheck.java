package io.mortise.coordination;

import java.util.Set;

/**
 * What the leader has found by asking every member.
 *
 * @param present the members that have answered, and could vote
 * @param obstacle why no further member should be stopped yet, or empty. It is empty when the voters are the best choice
 *     among the members that are present, and a majority of them takes part in Raft.
 */
public record VoterCheck(Set<String> present, String obstacle) {}
