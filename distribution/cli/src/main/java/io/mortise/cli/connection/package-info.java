/**
 * Where to connect and as whom: addresses, URIs, TLS and the login. Every mode opens its connections here.
 */
@NullMarked
package io.mortise.cli.connection;

import org.jspecify.annotations.NullMarked;
