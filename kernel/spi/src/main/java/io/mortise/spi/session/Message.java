package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;

/** A push message. It is encoded once for each protocol, however many clients receive it. Use it on one thread only. */
public interface Message {

    /** Returns the message in RESP. */
    Bytes encoded(Protocol protocol);
}
