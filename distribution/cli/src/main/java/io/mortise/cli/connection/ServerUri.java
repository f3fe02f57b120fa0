package io.mortise.cli.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.cli.console.CliException;
import io.mortise.client.ByteString;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code redis[s]://[[user:]password@][host][:port][/database]}, with null for what is left out. {@link java.net.URI}
 * would refuse a host with an underscore, as containers have, and quote the password in its errors.
 */
record ServerUri(
        boolean tls,
        @Nullable ByteString user,
        @Nullable ByteString password,
        @Nullable String host,
        @Nullable Integer port,
        @Nullable Integer database) {

    static final ServerUri NONE = new ServerUri(false, null, null, null, null, null);

    private static final Pattern FORM = Pattern.compile("(?is)(?:redis|valkey)(?<tls>s)?://"
            + "(?:(?:(?<user>[^:]+)?:)?(?<password>.+)?@)?"
            + "(?:\\[(?<ipv6>[^]]+)]|(?<host>[^:/@?]+))?(?::(?<port>\\d{1,5}))?(?:/(?<database>\\d{1,9})?)?");

    static ServerUri parse(ByteString uri) {
        Matcher parts = FORM.matcher(new String(uri.toArray(), ISO_8859_1));
        if (!parts.matches()) {
            throw new CliException(
                    "Invalid URI: expected redis://user:password@host:port/database, or rediss:// for TLS");
        }
        return new ServerUri(
                parts.group("tls") != null,
                decode(parts.group("user")),
                decode(parts.group("password")),
                parts.group("ipv6") != null ? parts.group("ipv6") : parts.group("host"),
                number(parts.group("port")),
                number(parts.group("database")));
    }

    private static @Nullable ByteString decode(@Nullable String part) {
        if (part == null) {
            return null;
        }
        try {
            return ByteString.of(
                    URLDecoder.decode(part.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1));
        } catch (IllegalArgumentException e) {
            throw new CliException("Invalid URI: a % in the user or password must be written %25");
        }
    }

    private static @Nullable Integer number(@Nullable String part) {
        return part == null ? null : Integer.valueOf(part);
    }
}
