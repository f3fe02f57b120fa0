package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import java.util.function.ObjDoubleConsumer;

/** How a reply lists members. */
enum ReplyLayout {
    /** The members alone. */
    MEMBERS,
    /** Each member, then its score. */
    FLAT,
    /** An array of two for each member and its score. */
    PAIRS;

    /** The usual layout, which for scores depends on the protocol. */
    static ReplyLayout of(Reply reply, boolean withScores) {
        if (!withScores) {
            return MEMBERS;
        }
        return reply.protocol() == Protocol.RESP3 ? PAIRS : FLAT;
    }

    /** Writes the header of an array for that many members. Returns the writer for each member. */
    ObjDoubleConsumer<Bytes> begin(Reply reply, long members) {
        reply.array(this == FLAT ? 2 * members : members);
        return (member, score) -> {
            if (this == PAIRS) {
                reply.array(2);
            }
            reply.bulk(member);
            if (this != MEMBERS) {
                reply.decimal(score);
            }
        };
    }
}
