package io.mortise.distribution.fault;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks Linux which node a connection comes from, so that a partition needs no help from the servers. */
final class SocketOwners {

    // Columns of /proc/net/tcp.
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int INODE = 9;

    private SocketOwners() {}

    /** The node that holds the socket between the two loopback ports. It is empty for the test's own clients. */
    static Optional<ProxiedNode> find(Collection<ProxiedNode> nodes, int fromPort, int toPort) throws IOException {
        String from = String.format(":%04X", fromPort);
        String to = String.format(":%04X", toPort);
        for (Path table : List.of(Path.of("/proc/net/tcp6"), Path.of("/proc/net/tcp"))) {
            try (Stream<String> lines = Files.exists(table) ? Files.lines(table) : Stream.empty()) {
                Optional<String> socket = lines.filter(line -> line.contains(from))
                        .map(line -> line.strip().split(" +"))
                        .filter(columns -> columns[LOCAL].endsWith(from) && columns[REMOTE].endsWith(to))
                        .map(columns -> "socket:[" + columns[INODE] + "]")
                        .findFirst();
                if (socket.isPresent()) {
                    return nodes.stream()
                            .filter(node -> holds(node, socket.get()))
                            .findFirst();
                }
            }
        }
        throw new IOException("The connection is gone");
    }

    private static boolean holds(ProxiedNode node, String socket) {
        Optional<Path> folder = node.pid().map(pid -> Path.of("/proc", pid.toString(), "fd"));
        if (folder.isEmpty()) {
            return false;
        }
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(folder.get())) {
            for (Path descriptor : descriptors) {
                if (socket.equals(target(descriptor))) {
                    return true;
                }
            }
            return false;
        } catch (IOException ended) {
            return false;
        }
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
