package io.mortise.cli.shell;

import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.Login;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.LineSyntax;
import io.mortise.cli.console.ReplyFormat;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user's session with a server, which survives reconnects. It tracks the commands that change a
 * connection's state, so that the next connection gets the same login, database and protocol.
 *
 * <p>A request is never sent twice, since it may have run. Instead, a connection that has been idle is checked first,
 * and replaced if the server has closed it. That is not done silently under a transaction or a watch, where the next
 * command would mean something else on a new connection.
 */
public final class CliSession implements AutoCloseable {
    private static final Pattern REDIRECTION = Pattern.compile("(MOVED|ASK) (\\d+) (\\S+)");
    private static final int MAX_REDIRECTIONS = 16;
    private static final Duration IDLE = Duration.ofMillis(100);

    private final ReplyDisplay display;
    private final boolean followsRedirections;
    private final Subscriptions subscriptions = new Subscriptions();

    private ConnectionSpec target;
    private volatile @Nullable RespClient client;
    private volatile boolean interrupted;
    private long lastUse;
    private boolean inTransaction;
    private boolean watching;
    /** The database that the queued commands will leave selected. */
    private int databaseAfterExec;

    public CliSession(ConnectionSpec target, ReplyDisplay display, boolean followsRedirections) {
        this.target = target;
        this.display = display;
        this.followsRedirections = followsRedirections;
    }

    /** Connects, unless it is connected. */
    RespClient connect() {
        RespClient open = client;
        if (open == null) {
            open = target.open(display.console(), Duration.ZERO);
            client = open;
            lastUse = System.nanoTime();
        }
        return open;
    }

    /** Switches to another server. */
    void moveTo(ServerAddress endpoint) {
        close();
        target = target.at(endpoint);
        connect();
    }

    /** Runs a command and shows its reply. For {@code MONITOR}, this lasts as long as the connection. */
    void run(Request request) {
        String name = LineSyntax.keyword(request.argument(0));
        replaceIfClosed();
        try {
            Optional<Reply> reply = exchange(name, request);
            for (int hops = 0; hops < MAX_REDIRECTIONS && reply.isPresent() && redirect(reply.get()); hops++) {
                reply = exchange(name, request);
            }
            lastUse = System.nanoTime();
            if (reply.isPresent()) {
                follow(name, request, reply.get());
                display.showReply(request, reply.get());
                while (name.equals("monitor") && !inTransaction && !reply.get().isError()) {
                    display.show(connect().read());
                }
            }
        } catch (UncheckedIOException e) {
            close();
            boolean hungUp = e.getCause() instanceof EOFException || e.getCause() instanceof SocketException;
            if (!interrupted && !(hungUp && name.equals("shutdown"))) {
                throw new CliException("Error", e);
            }
        }
    }

    /** Runs a command of the program's own, and returns its reply unless that is an error or cannot be asked for now. */
    Optional<Reply> ask(Object... words) {
        if (client == null || inTransaction || subscriptions.any()) {
            return Optional.empty();
        }
        try {
            return exchange("", Request.of(words)).filter(reply -> !reply.isError());
        } catch (UncheckedIOException e) {
            close();
            throw new CliException("Error", e);
        }
    }

    /** Shows the next message, if one comes in time, and returns whether it did. */
    boolean listen(Duration replyTimeout, ReplyDisplay where) {
        try {
            Optional<Reply> message = connect().poll(replyTimeout);
            message.ifPresent(reply -> showUnsolicited(reply, where));
            return message.isPresent();
        } catch (UncheckedIOException e) {
            close();
            throw new CliException("Error", e);
        }
    }

    /** Ends the command that runs, from any thread, by closing the connection. */
    void interrupt() {
        interrupted = true;
        RespClient open = client;
        if (open != null) {
            open.close();
        }
    }

    boolean wasInterrupted() {
        return interrupted;
    }

    /** Goes on after an interruption, with a new connection. */
    void resume() {
        interrupted = false;
        close();
        connect();
    }

    boolean isConnected() {
        return client != null;
    }

    boolean isSubscribed() {
        return subscriptions.any();
    }

    String prompt() {
        if (client == null) {
            return "not connected> ";
        }
        return target.endpoint()
                + (target.database() == 0 ? "" : "[" + target.database() + "]")
                + (inTransaction ? "(TX)" : "")
                + (isSubscribed() ? "(subscribed mode)" : "")
                + "> ";
    }

    private void replaceIfClosed() {
        if (client == null || System.nanoTime() - lastUse < IDLE.toNanos() || isSubscribed()) {
            return;
        }
        boolean holdsState = inTransaction || watching;
        try {
            while (listen(Duration.ZERO, display)) {
                lastUse = System.nanoTime();
            }
        } catch (CliException closed) {
            if (holdsState) {
                throw new CliException(
                        "Error: the connection was lost, and its transaction with it. The command was not sent.");
            }
        }
    }

    /** Sends a request and returns its reply. Confirmations, which stand in for a reply, are shown as they come. */
    private Optional<Reply> exchange(String name, Request request) {
        RespClient open = connect();
        int awaited = subscriptions.confirmationsOf(name, request.arguments().size() - 1);
        open.send(request);
        while (true) {
            Reply reply = ReplyFormat.bare(open.read());
            String kind = Subscriptions.kindOf(reply);
            boolean arraysArePushes = !target.resp3() && (awaited > 0 || isSubscribed());
            if (!isPush(reply) && !(arraysArePushes && !kind.isEmpty())) {
                return Optional.of(reply);
            }
            showUnsolicited(reply, display);
            if (awaited > 0 && kind.equals(name) && --awaited == 0) {
                return Optional.empty();
            }
        }
    }

    private void showUnsolicited(Reply reply, ReplyDisplay where) {
        String kind = Subscriptions.kindOf(reply);
        subscriptions.note(kind, reply);
        if (isPush(reply) && kind.isEmpty()) {
            where.showPush(reply);
        } else {
            where.show(reply);
        }
    }

    private static boolean isPush(Reply reply) {
        return reply instanceof Aggregate aggregate && aggregate.kind() == Aggregate.Kind.PUSH;
    }

    /** Follows a {@code MOVED} or {@code ASK} reply, if this is one. A transaction cannot follow a redirection. */
    private boolean redirect(Reply reply) {
        if (!followsRedirections || !reply.isError() || inTransaction || watching) {
            return false;
        }
        Matcher redirection = REDIRECTION.matcher(reply.text());
        if (!redirection.matches()) {
            return false;
        }
        ServerAddress node = ServerAddress.Tcp.parse(redirection.group(3)).orOnHostOf(target.endpoint());
        if (display.isInteractive() && display.console().readsTerminal()) {
            display.console().printLine("-> Redirected to slot [" + redirection.group(2) + "] located at " + node);
        }
        moveTo(node);
        if (redirection.group(1).equals("ASK")) {
            connect().call("ASKING");
        }
        return true;
    }

    /** Notes what a command has done to the connection's state. */
    private void follow(String name, Request request, Reply reply) {
        if (inTransaction && (name.equals("exec") || name.equals("discard"))) {
            if (reply instanceof Aggregate) {
                target = target.inDatabase(databaseAfterExec);
            }
            inTransaction = false;
            watching = false;
        }
        if (reply.isError()) {
            return;
        }
        List<ByteString> words = request.arguments();
        switch (name) {
            case "multi" -> {
                inTransaction = true;
                databaseAfterExec = target.database();
            }
            case "watch" -> watching = true;
            case "unwatch" -> watching &= inTransaction;
            case "select" -> select(words.get(1).text());
            case "auth" ->
                target = target.as(new Login(words.size() > 2 ? words.get(1) : null, words.get(words.size() - 1)));
            case "hello" -> greet(words, reply);
            case "reset" -> {
                forgetState();
                target = target.as(null).inDatabase(0).withResp3(false);
            }
            case "quit" -> close();
            default -> {}
        }
    }

    private void select(String number) {
        if (!number.matches("\\d{1,9}")) {
            return;
        }
        if (inTransaction) {
            databaseAfterExec = Integer.parseInt(number);
        } else {
            target = target.inDatabase(Integer.parseInt(number));
        }
    }

    private void greet(List<ByteString> words, Reply reply) {
        if (reply instanceof Aggregate facts) {
            target = target.withResp3(facts.kind() == Aggregate.Kind.MAP);
        }
        int auth = words.stream().map(LineSyntax::keyword).toList().indexOf("auth");
        if (auth > 0 && auth + 2 < words.size()) {
            target = target.as(new Login(words.get(auth + 1), words.get(auth + 2)));
        }
    }

    private void forgetState() {
        inTransaction = false;
        watching = false;
        subscriptions.clear();
    }

    /** Drops the connection. The next command opens another. */
    @Override
    public void close() {
        RespClient open = client;
        client = null;
        forgetState();
        if (open != null) {
            open.close();
        }
    }
}
