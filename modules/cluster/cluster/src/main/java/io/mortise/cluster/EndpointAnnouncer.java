package io.mortise.cluster;

import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.spi.SystemServer;

/** Works out the address that this node announces, from its settings and from where its peers see it. */
final class EndpointAnnouncer {
    private final SystemServer server;
    private final ClusterSettings settings;
    private final Member member;
    private final int busPort;
    private Address announcedBus;

    EndpointAnnouncer(SystemServer server, ClusterSettings settings, Member member, int busPort, Address announcedBus) {
        this.server = server;
        this.settings = settings;
        this.member = member;
        this.busPort = busPort;
        this.announcedBus = announcedBus;
    }

    /** The endpoint that this node should announce now. */
    NodeEndpoint endpoint() {
        Address seen = member.members().get(member.id());
        return settings.endpoint(server, busPort, seen == null ? "" : seen.host());
    }

    /** Tells Raft if the announced host or bus port has changed. Only the reconciler's thread calls this. */
    void announceBus() {
        Address wanted = new Address(settings.announcedHost.get(), endpoint().busPort());
        if (!wanted.equals(announcedBus)) {
            member.announce(wanted);
            announcedBus = wanted;
        }
    }
}
