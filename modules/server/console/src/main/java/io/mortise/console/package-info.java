/**
 * The web console. The server's part is small: it serves static pages, and passes RESP between a WebSocket and an
 * ordinary session. The pages, in the resource folder {@code web}, do everything by sending commands.
 */
@NullMarked
package io.mortise.console;

import org.jspecify.annotations.NullMarked;
