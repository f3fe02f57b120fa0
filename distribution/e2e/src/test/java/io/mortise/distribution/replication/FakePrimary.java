package io.mortise.distribution.replication;

import io.mortise.testkit.RequestSyntax;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A primary that sends whatever a test wants, to one replica at a time. */
final class FakePrimary implements AutoCloseable {

    static final String ID = "f".repeat(40);

    private static final int PATIENCE_MILLIS = 60_000;

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private Socket link = new Socket();
    private BufferedReader lines = new BufferedReader(Reader.nullReader());

    FakePrimary() throws IOException {
        listener.setSoTimeout(PATIENCE_MILLIS);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Ends the last connection, answers the next one's handshake, and returns the words of its {@code PSYNC}. */
    List<String> accept() throws IOException {
        link.close();
        link = listener.accept();
        link.setSoTimeout(PATIENCE_MILLIS);
        lines = new BufferedReader(new InputStreamReader(link.getInputStream(), StandardCharsets.UTF_8));
        List<String> request = read();
        for (; !request.get(0).equals("PSYNC"); request = read()) {
            send("+OK\r\n");
        }
        return request;
    }

    /** Answers with a full sync that claims a length, and sends those bytes of it. */
    void sendSnapshot(int length, byte[] bytes) throws IOException {
        send("\n+FULLRESYNC " + ID + " 0\r\n\n$" + length + "\r\n");
        link.getOutputStream().write(bytes);
    }

    /** Returns as the replica next says, during a full sync, that it is alive. */
    void awaitKeepAlive() throws IOException {
        while (lines.ready()) {
            lines.readLine();
        }
        lines.readLine();
    }

    /** Breaks the connection, so that the replica's next write fails. */
    void reset() throws IOException {
        link.setSoLinger(true, 0);
        link.close();
    }

    void send(String text) throws IOException {
        link.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Sends requests as they would be typed, and returns their bytes' number. */
    int stream(String... requests) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Stream.of(requests)
                .forEach(line -> bytes.writeBytes(RequestSyntax.parse(line).encode()));
        link.getOutputStream().write(bytes.toByteArray());
        return bytes.size();
    }

    /** Returns once the replica has applied all that has been sent. */
    void awaitApplied(long offset) throws IOException {
        long end = offset + stream("REPLCONF GETACK *");
        List<String> request = read();
        while (Long.parseLong(request.get(2)) < end) {
            request = read();
        }
    }

    @Override
    public void close() throws IOException {
        link.close();
        listener.close();
    }

    private List<String> read() throws IOException {
        String header = lines.readLine();
        while (header.isEmpty()) {
            header = lines.readLine();
        }
        List<String> words = new ArrayList<>();
        while (words.size() < Integer.parseInt(header.substring(1))) {
            lines.readLine();
            words.add(lines.readLine());
        }
        return words;
    }
}
