package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/** Distinct members with their scores, gathered in any order, to be returned or stored. */
final class ScoredMembers {
    private final List<Scored> members = new ArrayList<>();

    /** Adds a member, which may be a view. */
    void add(Bytes member, double score) {
        members.add(new Scored(member, score));
    }

    int size() {
        return members.size();
    }

    void reply(Reply reply, boolean withScores) {
        Collections.sort(members);
        ObjDoubleConsumer<Bytes> writer = ReplyLayout.of(reply, withScores).begin(reply, members.size());
        members.forEach(scored -> writer.accept(scored.member(), scored.score()));
    }

    /** Replaces whatever the request's first key holds, and replies with the number of members. */
    void store(Call call) {
        call.requireRoomToStore(members.stream().map(Scored::member).toList());
        // The members may be views of the destination.
        members.replaceAll(scored -> new Scored(scored.member().copy(), scored.score()));
        call.keyspace().delete(call.key(1));
        SortedSetValue destination = call.keyspace().sortedSet(call.key(1));
        members.forEach(scored -> destination.put(scored.member(), scored.score()));
        call.reply().integer(members.size());
    }

    private record Scored(Bytes member, double score) implements Comparable<Scored> {
        /** Unlike {@link Double#compare} alone, this takes the two zeros as equal. */
        @Override
        public int compareTo(Scored other) {
            return score == other.score ? member.compareTo(other.member) : Double.compare(score, other.score);
        }
    }
}
