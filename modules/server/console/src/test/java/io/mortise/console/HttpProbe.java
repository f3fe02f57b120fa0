package io.mortise.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;

/** A client of the console that can send what a browser never would. Each character of its texts is one byte. */
final class HttpProbe implements AutoCloseable {

    static final String UPGRADE = """
            Connection: Upgrade\r
            Upgrade: websocket\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
            """;

    private static final int FINAL_BINARY = 0x82;
    private static final int MASKED = 0x80;
    private static final int SHORT_LENGTH = 126;
    private static final int LONG_LENGTH = 127;

    private final Socket socket;
    private final DataInputStream in;

    HttpProbe(Socket socket, String address, int port) throws IOException {
        this.socket = socket;
        socket.connect(new InetSocketAddress(address, port));
        socket.setSoTimeout(60_000);
        this.in = new DataInputStream(socket.getInputStream());
    }

    /** Sends a request, and returns the head of the response. */
    String ask(String method, String path, String headers) throws IOException {
        socket.getOutputStream().write((method + " " + path + " HTTP/1.1\r\n" + headers + "\r\n").getBytes(ISO_8859_1));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        return head.toString();
    }

    HttpProbe openSession(String scheme) throws IOException {
        assertThat(ask("GET", "/resp", "Host: localhost:1\r\nOrigin: " + scheme + "://localhost:1\r\n" + UPGRADE))
                .startsWith("HTTP/1.1 101");
        return this;
    }

    /** Sends an inline command, and returns the next frame. */
    String call(String command) throws IOException {
        send(command + "\r\n");
        return readFrame();
    }

    /** Sends one frame. Its mask is zero, which leaves the bytes as they are. */
    void send(String payload) throws IOException {
        sendFrame(payload.length(), payload);
    }

    void sendFrame(int announcedLength, String payload) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream frame = new DataOutputStream(bytes);
        frame.write(FINAL_BINARY);
        if (announcedLength < SHORT_LENGTH) {
            frame.write(MASKED | announcedLength);
        } else if (announcedLength <= 0xFFFF) {
            frame.write(MASKED | SHORT_LENGTH);
            frame.writeShort(announcedLength);
        } else {
            frame.write(MASKED | LONG_LENGTH);
            frame.writeLong(announcedLength);
        }
        frame.writeInt(0);
        frame.writeBytes(payload);
        bytes.writeTo(socket.getOutputStream());
    }

    String readFrame() throws IOException {
        assertThat(in.readUnsignedByte()).as("the frame's type").isEqualTo(FINAL_BINARY);
        int length = in.readUnsignedByte();
        if (length >= SHORT_LENGTH) {
            length = length == SHORT_LENGTH ? in.readUnsignedShort() : (int) in.readLong();
        }
        return new String(in.readNBytes(length), ISO_8859_1);
    }

    /** Waits until the server has closed the connection, and returns what it has sent until then. */
    String readToEnd() throws IOException {
        try {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (SocketException reset) {
            return "";
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
