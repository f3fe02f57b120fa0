package io.mortise.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.protocol.RespWriter;
import org.junit.jupiter.api.Test;

class MailboxTest implements SessionConnection {

    private final Mailbox mailbox = new Mailbox(this, 1 << 20);
    private final RespWriter out = new RespWriter(RespWriter.NO_LIMIT, bytes -> bytes < 10_000);
    private boolean aborted;

    @Test
    void messagesThatFitTheHeapAreSent() {
        post(5);

        assertThat(out.size()).isEqualTo(5000);
        assertThat(aborted).isFalse();
    }

    @Test
    void messagesThatDoNotFitTheHeapCloseTheirClient() {
        post(20);

        assertThat(out.size()).isZero();
        assertThat(mailbox.overflow()).isEqualTo(20_000);
        assertThat(aborted).isTrue();
    }

    private void post(int messages) {
        for (int message = 0; message < messages; message++) {
            mailbox.post(Bytes.wrap(new byte[1000]));
        }
        mailbox.drainTo(out);
    }

    @Override
    public String remoteAddress() {
        return "client";
    }

    @Override
    public String localAddress() {
        return "server";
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
    public void closeSoon() {}

    @Override
    public void abort() {
        aborted = true;
    }
}
