package io.mortise.cli.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.ProgramArguments;
import io.mortise.client.ByteString;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where to connect, and as whom. A flag overrides the same part of a URI. */
public final class ConnectionOptions {
    private static final String DEFAULT_HOST = "127.0.0.1";
    private static final int DEFAULT_PORT = 6379;

    @Option(names = "-h", paramLabel = "<host>", description = "The server's host (default: 127.0.0.1).")
    @Nullable
    String host;

    @Option(names = "-p", paramLabel = "<port>", description = "The server's port (default: 6379).")
    @Nullable
    Integer port;

    @Option(names = "-s", paramLabel = "<socket>", description = "A Unix socket, in place of host and port.")
    @Nullable
    String socket;

    @Option(
            names = "-u",
            paramLabel = "<uri>",
            description = "redis://user:password@host:port/database, or rediss:// for TLS.")
    @Nullable
    String uri;

    @Option(names = "-n", paramLabel = "<database>", description = "The database's number.")
    @Nullable
    Integer database;

    @Option(names = "-t", paramLabel = "<seconds>", description = "Give up connecting after this time.")
    Duration timeout = Duration.ZERO;

    @Option(
            names = {"-a", "--pass"},
            paramLabel = "<password>",
            description = "The password. The variable REDISCLI_AUTH is safer.")
    @Nullable
    String password;

    @Option(names = "--user", paramLabel = "<name>", description = "The user to log in as.")
    @Nullable
    String user;

    @Option(names = "--askpass", description = "Ask for the password.")
    boolean askPassword;

    @Option(names = "--no-auth-warning", description = "Do not warn about a password among the arguments.")
    boolean noWarning;

    @Option(names = "-2", description = "Speak RESP2 (the default).")
    boolean resp2;

    @Option(names = "-3", description = "Speak RESP3.")
    boolean resp3;

    /** Whether {@code -2} was given. */
    public boolean asksForResp2() {
        return resp2;
    }

    @Mixin
    TlsOptions tls = new TlsOptions();

    /** Works out what the options come to. This may ask for the password. */
    public ConnectionSpec resolve(ProgramArguments arguments, Console console) {
        if (resp2 && resp3) {
            throw new CliException("Options -2 and -3 are mutually exclusive.");
        }
        ServerUri parts = uri == null ? ServerUri.NONE : ServerUri.parse(arguments.bytesOf(uri));
        ServerAddress endpoint = socket != null
                ? new ServerAddress.Unix(socket)
                : new ServerAddress.Tcp(
                        host != null ? host : requireNonNullElse(parts.host(), DEFAULT_HOST),
                        port != null ? port : requireNonNullElse(parts.port(), DEFAULT_PORT));
        ByteString secret = password(password != null ? arguments.bytesOf(password) : parts.password(), console);
        ByteString name = user != null ? arguments.bytesOf(user) : parts.user();
        return new ConnectionSpec(
                new Connector(tls.sockets(parts.tls()), timeout),
                endpoint,
                secret == null ? null : new Login(name, secret),
                database != null ? database : requireNonNullElse(parts.database(), 0),
                resp3);
    }

    private @Nullable ByteString password(@Nullable ByteString given, Console console) {
        if (askPassword) {
            return ask(console);
        }
        if (given == null) {
            String inherited = console.environment().get("REDISCLI_AUTH");
            return inherited == null ? null : ByteString.of(inherited);
        }
        if (!noWarning) {
            console.printError(
                    "Warning: Using a password with '-a' or '-u' option on the command line interface may not be safe.");
        }
        return given;
    }

    private static ByteString ask(Console console) {
        if (console.readsTerminal()) {
            return PasswordPrompt.ask();
        }
        byte[] line = console.readLine();
        if (line == null) {
            throw new CliException("--askpass found no password on standard input");
        }
        return ByteString.of(new String(line, UTF_8).replaceFirst("\r$", ""));
    }
}
