package io.mortise.cluster;

import io.mortise.cluster.topology.ClusterException;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import java.util.function.Supplier;

/** Passes each message from another node to the class that handles it. */
final class MessageDispatcher {

    private final Member member;
    private final ClusterBus bus;
    private final Heartbeats heartbeats;
    private final MeetHandshake handshake;
    private final PubSubForwarder forwarder;
    private final SlotImports imports;
    private final SlotHandover handover;
    private final ManualFailover failover;
    private final ShutdownHandover shutdown;
    private final NodeTasks tasks;

    MessageDispatcher(
            Member member,
            ClusterBus bus,
            Heartbeats heartbeats,
            MeetHandshake handshake,
            PubSubForwarder forwarder,
            SlotImports imports,
            SlotHandover handover,
            ManualFailover failover,
            ShutdownHandover shutdown,
            NodeTasks tasks) {
        this.member = member;
        this.bus = bus;
        this.heartbeats = heartbeats;
        this.handshake = handshake;
        this.forwarder = forwarder;
        this.imports = imports;
        this.handover = handover;
        this.failover = failover;
        this.shutdown = shutdown;
        this.tasks = tasks;
    }

    /** Returns the encoded answer. */
    byte[] receive(Peer sender, byte[] message) {
        return ClusterBus.encode(orError(() -> answer(sender, ClusterBus.decode(message))));
    }

    private ClusterMessage answer(Peer sender, ClusterMessage message) {

        if (message instanceof ClusterMessage.Meet meet) {
            return handshake.answer(sender, meet);
        }
        if (sender.group() == null || !sender.group().equals(member.group())) {
            throw new ClusterException("ERR The nodes are not in one cluster");
        }
        if (message instanceof ClusterMessage.Ping ping) {
            return heartbeats.answer(sender, ping);
        } else if (message instanceof ClusterMessage.Offer) {
            return shutdown.answerOffer();
        } else if (message instanceof ClusterMessage.Publish publish) {
            forwarder.receive(publish);
        } else if (message instanceof ClusterMessage.Result result) {
            bus.complete(result);
        } else if (message instanceof ClusterMessage.Errand errand) {
            tasks.execute(() -> bus.sendResult(sender, errand.number(), orError(() -> execute(errand.request()))));
        }
        return new ClusterMessage.Done(0);
    }

    private ClusterMessage execute(ClusterMessage request) {
        if (request instanceof ClusterMessage.Vacate vacate) {
            return new ClusterMessage.Done(handover.vacate(vacate.slot(), vacate.target()));
        } else if (request instanceof ClusterMessage.Purge purge) {
            imports.purge(purge);
        } else if (request instanceof ClusterMessage.Yield) {
            failover.pauseForTakeover();
        } else {
            throw new ClusterException(
                    "ERR This node cannot carry out " + request.getClass().getSimpleName());
        }
        return new ClusterMessage.Done(0);
    }

    private static ClusterMessage orError(Supplier<ClusterMessage> answer) {
        try {
            return answer.get();
        } catch (ClusterException e) {
            return new ClusterMessage.Refused(e.error());
        }
    }
}
