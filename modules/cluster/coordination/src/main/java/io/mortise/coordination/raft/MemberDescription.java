package io.mortise.coordination.raft;

import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;

/**
 * What a member tells the leader about itself.
 *
 * @param unfitness why it should not vote, or empty
 * @param inRaft whether it runs Raft and knows the leader, so that it counts towards a majority if it is a voter
 */
record MemberDescription(String zone, String unfitness, boolean inRaft) {

    /** Stands for a member whose version cannot describe itself. */
    static final MemberDescription PLAIN = new MemberDescription("", "", true);

    static MemberDescription read(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        return new MemberDescription(in.text(), in.text(), in.number() != 0);
    }

    byte[] write() {
        return new Encoder().text(zone).text(unfitness).number(inRaft ? 1 : 0).toArray();
    }

    boolean isFit() {
        return unfitness.isEmpty();
    }
}
