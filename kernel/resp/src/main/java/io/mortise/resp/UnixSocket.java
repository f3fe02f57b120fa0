package io.mortise.resp;

import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.EnumSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file of a listening Unix socket. */
record UnixSocket(Path path) {

    private static final Logger LOG = LoggerFactory.getLogger(UnixSocket.class);

    private static final int OWNER_READ = 1 << 8;

    /** Listens on the path. It replaces a socket that a crash has left, but no other file and no live server's socket. */
    static UnixSocket open(Path path, int mode, String group, Acceptors acceptors) throws IOException {
        try {
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                requireStaleSocket(path);
                Files.delete(path);
            }
            acceptors.listen(path);
            if (!group.isEmpty()) {
                Files.setAttribute(
                        path,
                        "posix:group",
                        path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByGroupName(group));
            }
            if (mode != 0) {
                Files.setPosixFilePermissions(path, permissions(mode));
            }
        } catch (UserPrincipalNotFoundException e) {
            throw new IOException("'unixsocketgroup': there is no group '" + group + "'", e);
        } catch (IOException | UnsupportedOperationException e) {
            throw new IOException("Cannot listen on the Unix socket " + path + ": " + e.getMessage(), e);
        }
        LOG.info("Listening on the Unix socket {}", path);
        return new UnixSocket(path);
    }

    void remove() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.warn("Could not remove the Unix socket: {}", FileErrors.describe(e));
        }
    }

    private static void requireStaleSocket(Path path) throws IOException {
        if (!Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isOther()) {
            throw new IOException("a file that is no socket has that name");
        }
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(path)).close();
        } catch (ConnectException nobodyListens) {
            return;
        }
        throw new IOException("it is in use");
    }

    /** The constants are in the order of the bits, from the highest down. */
    private static Set<PosixFilePermission> permissions(int mode) {
        Set<PosixFilePermission> granted = EnumSet.noneOf(PosixFilePermission.class);
        int bit = OWNER_READ;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            if ((mode & bit) != 0) {
                granted.add(permission);
            }
            bit >>= 1;
        }
        return granted;
    }
}
