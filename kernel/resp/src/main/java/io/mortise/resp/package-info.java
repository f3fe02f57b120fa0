/**
 * The Netty front end. It accepts connections, parses RESP and inline commands, and passes them to the kernel on the
 * thread that read them.
 */
@NullMarked
package io.mortise.resp;

import org.jspecify.annotations.NullMarked;
