package io.mortise.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Settings;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file {@code mortise.insync} in the data folder, which exists while the server knows of an in-sync set. After a
 * restart it keeps a former primary from serving, and a replica from syncing with a stranger. It also keeps a release in
 * force that the sentinels have yet to hear of.
 */
record InSyncFile(Settings settings) {

    private static final Logger LOG = LoggerFactory.getLogger(InSyncFile.class);
    private static final String FORMAT = "mortise-insync 1";
    private static final Pattern CONTENT = Pattern.compile(FORMAT
            + "\\s+server (\\S+)\\s+watcher (\\S+)\\s+revision (\\d{1,18})\\s+primary (\\S+)\\s+released (yes|no)\\s*");

    /** @param set as it was when its primary last changed, without its replicas */
    record Content(String server, AgreedSet set, boolean released) {

        /** Whether a restart would act the same on both. */
        boolean matches(@Nullable Content other) {
            return other != null
                    && server.equals(other.server)
                    && released == other.released
                    && set.watcher().equals(other.set.watcher())
                    && set.primary().equals(other.set.primary());
        }
    }

    @Nullable
    Content read() throws StartupException {
        if (!Files.exists(path())) {
            return null;
        }
        try {
            Matcher fields = CONTENT.matcher(new String(Files.readAllBytes(path()), UTF_8));
            if (!fields.matches()) {
                throw new StartupException(
                        path()
                                + " is damaged, or from a newer version of Mortise. Delete it, and start the server as a replica of the current primary");
            }
            return new Content(
                    fields.group(1),
                    new AgreedSet(fields.group(2), Long.parseLong(fields.group(3)), fields.group(4), true, Set.of()),
                    fields.group(5).equals("yes"));
        } catch (IOException e) {
            throw new StartupException("Cannot read " + path() + ": " + FileErrors.reason(e), e);
        }
    }

    /** Returns whether it has succeeded. */
    boolean write(Content content) {
        AgreedSet set = content.set;
        String text = String.join(
                "\n",
                FORMAT,
                "server " + content.server,
                "watcher " + set.watcher(),
                "revision " + set.revision(),
                "primary " + set.primary(),
                "released " + (content.released ? "yes" : "no") + "\n");
        try {
            settings.replaceFile(path(), text.getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            LOG.warn(
                    "Cannot write {}, so a restart may make this server forget its sentinels: {}",
                    path(),
                    FileErrors.reason(e));
            return false;
        }
    }

    void delete() {
        try {
            Files.deleteIfExists(path());
        } catch (IOException e) {
            LOG.warn(
                    "Cannot delete {}, so this server will wait for sentinels after a restart: {}",
                    path(),
                    FileErrors.reason(e));
        }
    }

    private Path path() {
        return settings.directory().resolve("mortise.insync");
    }
}
