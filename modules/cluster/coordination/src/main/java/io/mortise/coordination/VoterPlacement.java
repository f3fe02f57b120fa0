package io.mortise.coordination;

import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemServer;
import java.util.List;

/** What the leader goes by when it chooses the voters. The methods are called on any thread, and must not wait. */
public interface VoterPlacement {

    /** No zone, and no preference. */
    VoterPlacement NONE = () -> "";

    /** This member's availability zone, or empty. */
    String zone();

    /** The members that should vote if no member has a zone, because an operator has placed them apart. Best first. */
    default List<String> preferredVoters() {
        return List.of();
    }

    /** The value of {@code availability-zone}. */
    static String zoneOf(SystemServer server) {
        Setting<?> zone = server.settings().find("availability-zone");
        return zone == null ? "" : zone.text();
    }
}
