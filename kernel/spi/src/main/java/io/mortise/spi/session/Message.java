package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;

/** Something to send to clients unasked, encoded once however many get it. It is for use by one thread. */
public interface Message {

    /** The message on the wire. */
    Bytes encoded(Protocol protocol);
}
