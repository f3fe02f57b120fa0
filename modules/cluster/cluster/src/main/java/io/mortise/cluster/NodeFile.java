package io.mortise.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.mortise.api.keyspace.Key;
import io.mortise.api.setting.Format;
import io.mortise.cluster.topology.SlotSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The contents of {@code cluster-config-file}.
 *
 * @param joined whether a cluster has accepted the node. From then on the Raft log holds the epoch and the slots, and
 *     they stay empty here.
 */
record NodeFile(String id, String shard, boolean joined, long epoch, SlotSet slots) {

    private static final String FORMAT = "mortise-cluster 1";
    private static final int ID_BYTES = 20;
    private static final Pattern CONTENT = Pattern.compile(FORMAT
            + "\\s+id (\\p{XDigit}{40})\\s+shard (\\p{XDigit}{40})\\s+joined (yes|no)\\s+epoch (\\d{1,19})"
            + "\\s+slots([\\d\\s-]*)");

    /** A node of that id that is alone and has no slots. */
    static NodeFile blank(String id) {
        return new NodeFile(id, newId(), false, 0, SlotSet.NONE);
    }

    static String newId() {
        byte[] id = new byte[ID_BYTES];
        new SecureRandom().nextBytes(id);
        return HexFormat.of().formatHex(id);
    }

    /** Reads the file. If the file is absent or empty, creates it for a new node. */
    static NodeFile open(Path path) throws IOException {
        String text = Files.exists(path) ? Files.readString(path, ISO_8859_1).strip() : "";
        if (text.isEmpty()) {
            NodeFile blank = blank(newId());
            blank.write(path);
            return blank;
        }
        if (!text.startsWith("mortise-cluster ")) {
            throw new IOException(path + " was not written by Mortise, which cannot join a cluster of Redis nodes."
                    + " Remove the file, or name another in 'cluster-config-file'");
        }
        try {
            return parse(text);
        } catch (IllegalArgumentException e) {
            throw new IOException(path + " is damaged, or from a newer version of Mortise", e);
        }
    }

    private static NodeFile parse(String text) {
        Matcher match = CONTENT.matcher(text);
        if (!match.matches()) {
            throw new IllegalArgumentException("The fields do not match");
        }
        BitSet slots = new BitSet();
        for (String range : Format.words().parse(match.group(5))) {
            int first = Integer.parseInt(range.replaceFirst("-.*", ""));
            int last = Integer.parseInt(range.substring(range.indexOf('-') + 1));
            if (first > last || last >= Key.SLOTS) {
                throw new IllegalArgumentException("No such slots: " + range);
            }
            slots.set(first, last + 1);
        }
        return new NodeFile(
                match.group(1),
                match.group(2),
                match.group(3).equals("yes"),
                Long.parseLong(match.group(4)),
                SlotSet.copyOf(slots));
    }

    /** Replaces the file in one step. */
    void write(Path path) throws IOException {
        String text = String.join(
                "\n",
                FORMAT,
                "id " + id,
                "shard " + shard,
                "joined " + (joined ? "yes" : "no"),
                "epoch " + epoch,
                "slots " + slots + "\n");
        Path temporary = path.resolveSibling(path.getFileName() + ".tmp");
        Files.writeString(temporary, text, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
    }
}
