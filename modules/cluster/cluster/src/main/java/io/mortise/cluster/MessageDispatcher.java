package io.mortise.cluster;

import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import io.mortise.cluster.topology.Refusal;
import java.util.function.Supplier;
/** Passes each message from another node to the class that handles it. */
final class MessageDispatcher {

    private final Member member;
    private final Bus bus;
    private final Heartbeats heartbeats;
    private final Meetings meetings;
    private final Broadcasts broadcasts;
    private final Imports imports;
    private final SlotHandover handover;
    private final ManualFailover failover;
    private final NodeTasks tasks;

    MessageDispatcher(Member member, Bus bus, Heartbeats heartbeats, Meetings meetings, Broadcasts broadcasts, Imports imports, SlotHandover handover, ManualFailover failover, NodeTasks tasks) {
        this.member = member;
        this.bus = bus;
        this.heartbeats = heartbeats;
        this.meetings = meetings;
        this.broadcasts = broadcasts;
        this.imports = imports;
        this.handover = handover;
        this.failover = failover;
        this.tasks = tasks;
    }

    /** Returns the encoded answer. */
    byte[] receive(Peer sender, byte[] message) {
        return Bus.encode(orRefusal(() -> answer(sender, Bus.decode(message))));
    }

    private Message answer(Peer sender, Message message) {
        
        if (message instanceof Message.Meet meet) {
            return meetings.answer(sender, meet);
        }
        if (sender.group() == null || !sender.group().equals(member.group())) {
            throw new Refusal("ERR The nodes are not in one cluster");
        }
        if (message instanceof Message.Ping ping) {
            return heartbeats.answer(sender, ping);
        } else if (message instanceof Message.Publish publish) {
            broadcasts.take(publish);
        } else if (message instanceof Message.Result result) {
            bus.take(result);
        } else if (message instanceof Message.Errand errand) {
            tasks.execute(() -> bus.report(sender, errand.number(), orRefusal(() -> carryOut(errand.request()))));
        }
        return new Message.Done(0);
    }

    private Message carryOut(Message request) {
        if (request instanceof Message.Vacate vacate) {
            return new Message.Done(handover.vacate(vacate.slot(), vacate.target()));
        } else if (request instanceof Message.Purge purge) {
            imports.purge(purge);
        } else if (request instanceof Message.Yield) {
            failover.pauseForTakeover();
        } else {
            throw new Refusal(
                    "ERR This node cannot carry out " + request.getClass().getSimpleName());
        }
        return new Message.Done(0);
    }

    private static Message orRefusal(Supplier<Message> answer) {
        try {
            return answer.get();
        } catch (Refusal e) {
            return new Message.Refused(e.error());
        }
    }
}
