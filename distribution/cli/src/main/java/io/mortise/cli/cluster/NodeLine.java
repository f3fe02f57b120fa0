package io.mortise.cli.cluster;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of {@code CLUSTER NODES}: what one node believes about another, or about itself.
 *
 * @param primaryId of the node that it replicates, or {@code -}
 * @param migrating the node to which each open slot is going
 * @param importing the node from which each open slot is coming
 */
record NodeLine(
        String id,
        ServerAddress.Tcp address,
        int busPort,
        List<String> flags,
        String primaryId,
        BitSet slots,
        SortedMap<Integer, String> migrating,
        SortedMap<Integer, String> importing) {

    private static final int FIRST_SLOT_FIELD = 8;
    private static final Pattern ADDRESS = Pattern.compile("([^@]*)@(\\d{1,5})(,.*)?");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");
    private static final Pattern OPEN_SLOT = Pattern.compile("\\[(\\d{1,5})-([<>])-(\\w+)]");

    static NodeLine parse(String line) {
        List<String> fields = List.of(line.split(" "));
        Matcher address = ADDRESS.matcher(fields.size() < FIRST_SLOT_FIELD ? "" : fields.get(1));
        if (!address.matches()) {
            throw new CliException("[ERR] Cannot read this line of CLUSTER NODES: " + line);
        }
        NodeLine node = new NodeLine(
                fields.get(0),
                ServerAddress.Tcp.parse(address.group(1)),
                Integer.parseInt(address.group(2)),
                List.of(fields.get(2).split(",")),
                fields.get(3),
                new BitSet(),
                new TreeMap<>(),
                new TreeMap<>());
        fields.subList(FIRST_SLOT_FIELD, fields.size()).forEach(node::addSlots);
        return node;
    }

    private void addSlots(String field) {
        Matcher range = RANGE.matcher(field);
        Matcher open = OPEN_SLOT.matcher(field);
        if (range.matches()) {
            int last = Integer.parseInt(range.group(range.group(2) == null ? 1 : 2));
            slots.set(Integer.parseInt(range.group(1)), last + 1);
        } else if (open.matches()) {
            (open.group(2).equals(">") ? migrating : importing).put(Integer.parseInt(open.group(1)), open.group(3));
        } else {
            throw new CliException("[ERR] Cannot read these slots in CLUSTER NODES: " + field);
        }
    }

    boolean isPrimary() {
        return flags.contains("master");
    }

    /** Whether it is past the handshake, during which its id is a made-up one. */
    boolean isMember() {
        return !flags.contains("handshake");
    }
}
