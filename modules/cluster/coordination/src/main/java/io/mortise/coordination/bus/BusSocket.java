package io.mortise.coordination.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.mortise.coordination.Address;
import io.mortise.coordination.Peer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * One connection of the bus. It opens with a proof, each way, that both ends know the secret, which is never sent. The
 * end that accepted gives its proof last, so a client that does not know the secret gets nothing to guess the secret
 * against.
 *
 * <pre>
 * acceptor:  MORTISE-BUS-1  nonce
 * connector: MORTISE-BUS-1  nonce  HMAC("dial", both nonces)
 * acceptor:  HMAC("accept", both nonces), or zeros
 * frames:    code:1  call:8  id  host  port:4  group  length:4  body
 * </pre>
 */
final class BusSocket {

    private static final String PROTOCOL = "MORTISE-BUS-1";
    private static final int NONCE_BYTES = 16;
    private static final int PROOF_BYTES = 32;
    private static final int OPENING_MILLIS = 5_000;

    private final Socket socket;
    private final DataInputStream input;
    private final DataOutputStream output;
    private final String remoteHost;

    /** @param remoteHost stands in for the host of a sender that announces none */
    BusSocket(Socket socket, String remoteHost) throws IOException {
        this.socket = socket;
        this.remoteHost = remoteHost;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(OPENING_MILLIS);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    void openAsAcceptor(String secret) throws IOException {
        byte[] mine = writeChallenge();
        output.flush();
        byte[] theirs = readChallenge();
        boolean proven = MessageDigest.isEqual(read(PROOF_BYTES), proof(secret, "dial", mine, theirs));
        output.write(proven ? proof(secret, "accept", mine, theirs) : new byte[PROOF_BYTES]);
        output.flush();
        requireProof(proven);
    }

    void openAsConnector(String secret) throws IOException {
        byte[] theirs = readChallenge();
        byte[] mine = writeChallenge();
        output.write(proof(secret, "dial", theirs, mine));
        output.flush();
        requireProof(MessageDigest.isEqual(read(PROOF_BYTES), proof(secret, "accept", theirs, mine)));
    }

    private void requireProof(boolean proven) throws IOException {
        if (!proven) {
            throw new HandshakeException("the two servers do not have the same password");
        }
        socket.setSoTimeout(0);
    }

    private byte[] writeChallenge() throws IOException {
        byte[] nonce = new byte[NONCE_BYTES];
        new SecureRandom().nextBytes(nonce);
        output.writeBytes(PROTOCOL);
        output.write(nonce);
        return nonce;
    }

    private byte[] readChallenge() throws IOException {
        if (!Arrays.equals(read(PROTOCOL.length()), PROTOCOL.getBytes(UTF_8))) {
            throw new HandshakeException("the other end does not speak " + PROTOCOL + ", or differs about TLS");
        }
        return read(NONCE_BYTES);
    }

    private static byte[] proof(String secret, String role, byte[] acceptorNonce, byte[] connectorNonce) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec((PROTOCOL + secret).getBytes(UTF_8), mac.getAlgorithm()));
            mac.update(role.getBytes(UTF_8));
            mac.update(acceptorNonce);
            return mac.doFinal(connectorNonce);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has HmacSHA256", e);
        }
    }

    Frame read() throws IOException {
        int code = input.readUnsignedByte();
        long call = input.readLong();
        String id = input.readUTF();
        String host = input.readUTF();
        Address address = new Address(host.isEmpty() ? remoteHost : host, input.readInt());
        String group = input.readUTF();
        return new Frame(code, call, new Peer(id, address, group.isEmpty() ? null : group), read(input.readInt()));
    }

    /** Allocates as the bytes arrive, so a false length wastes no memory. */
    private byte[] read(int length) throws IOException {
        byte[] bytes = input.readNBytes(Math.max(length, 0));
        if (bytes.length != length) {
            throw new EOFException("the connection was closed");
        }
        return bytes;
    }

    synchronized void write(Frame frame, boolean flush) throws IOException {
        Peer sender = frame.sender();
        output.writeByte(frame.code());
        output.writeLong(frame.call());
        output.writeUTF(sender.id());
        output.writeUTF(sender.address().host());
        output.writeInt(sender.address().port());
        output.writeUTF(requireNonNullElse(sender.group(), ""));
        output.writeInt(frame.body().length);
        output.write(frame.body());
        if (flush) {
            output.flush();
        }
    }

    /** Closes a socket at once. Otherwise TLS would wait for a writer that the other end has stalled. */
    static void abort(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException alreadyClosed) {
            // The socket is closed either way.
        }
    }

    /** A failure that a retry will not fix, and that the operator should be told about. */
    static final class HandshakeException extends IOException {
        private static final long serialVersionUID = 1;

        HandshakeException(String reason) {
            super(reason);
        }
    }
}
