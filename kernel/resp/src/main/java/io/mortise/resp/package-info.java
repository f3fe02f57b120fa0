/**
 * The Netty front end. It accepts TCP, TLS and Unix socket connections, and passes their bytes to the kernel on the
 * thread that read them.
 */
@NullMarked
package io.mortise.resp;

import org.jspecify.annotations.NullMarked;
