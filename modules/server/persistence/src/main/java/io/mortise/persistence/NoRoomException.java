package io.mortise.persistence;

import java.io.IOException;

/** The files are valid, but the server has no room for their data. */
final class NoRoomException extends IOException {
    private static final long serialVersionUID = 1L;

    NoRoomException(String cause) {
        super("The data does not fit (" + cause + "). The files are unchanged. Give the Java heap more than its "
                + (Runtime.getRuntime().maxMemory() >> 20)
                + " MB with JAVA_OPTS=-Xmx, or choose a storage-engine that keeps the data on a disk with room for it");
    }
}
