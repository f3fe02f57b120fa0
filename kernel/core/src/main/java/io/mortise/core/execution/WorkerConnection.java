package io.mortise.core.execution;

import io.mortise.core.session.SessionConnection;

/** What a worker's session has in place of a socket: the addresses and the close action that its bundle has given. */
final class WorkerConnection implements SessionConnection {

    private volatile String remoteAddress = "";
    private volatile String localAddress = "";
    private volatile Runnable onClose = () -> {};

    void describe(String remote, String local, Runnable whenClosed) {
        remoteAddress = remote;
        localAddress = local;
        onClose = whenClosed;
    }

    @Override
    public String remoteAddress() {
        return remoteAddress;
    }

    @Override
    public String localAddress() {
        return localAddress;
    }

    @Override
    public int descriptor() {
        return -1;
    }

    @Override
    public long pendingOutput() {
        return 0;
    }

    @Override
    public void sendSoon() {}

    @Override
    public void closeSoon() {
        onClose.run();
    }

    @Override
    public void abort() {}
}
