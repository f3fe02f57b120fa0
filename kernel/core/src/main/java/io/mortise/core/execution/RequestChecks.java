package io.mortise.core.execution;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import io.mortise.api.setting.Settings;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.ThreadKeyspace;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import io.mortise.core.setting.CommandAccess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reasons for which a request is refused, in the order in which they are tested. The request's locks are held. */
final class RequestChecks {

    private final RequestResolver resolver;
    private final BusyState busy;
    private final @Nullable ClusterRouting routing;
    private final Guards guards;
    private final Settings settings;
    private final OomChecks oomChecks;
    private final ThreadKeyspace keyspace;

    RequestChecks(
            RequestResolver resolver,
            BusyState busy,
            @Nullable ClusterRouting routing,
            Guards guards,
            Settings settings,
            OomChecks oomChecks,
            ThreadKeyspace keyspace) {
        this.resolver = resolver;
        this.busy = busy;
        this.routing = routing;
        this.guards = guards;
        this.settings = settings;
        this.oomChecks = oomChecks;
        this.keyspace = keyspace;
    }

    void beginTurn() {
        if (routing != null) {
            routing.router().batchStarting();
        }
    }

    /**
     * Whether a request is <em>routine</em>: nothing in it, in its session or in the server's state concerns any of the
     * kernel's own checks. Nearly all requests are. The thread shares the gate.
     */
    boolean isRoutine(ClientSession session, Request request) {
        return resolver.isRoutine(request)
                && !session.transaction().isOpen()
                && !session.isSubscriber()
                && !busy.isActive()
                && !oomChecks.isTight();
    }

    /** The error of the router or of a guard, or null. Only these can refuse a routine request. */
    @Nullable
    String bundlesRefusal(ClientSession session, Request request, boolean trial) {
        String error = routing == null ? null : redirection(routing, session, request, null);
        return error != null || guards.isEmpty() ? error : guardsRefusal(session, request, trial);
    }

    /**
     * Why the session cannot run its request now, or null.
     *
     * @param trial whether the answer is only wanted, so that a refusal is not logged or counted
     */
    @Nullable
    CommandException refusal(ClientSession session, Request request, boolean trial) {
        if (!resolver.isWellFormed(request)) {
            return resolver.malformed(request);
        }
        Command command = request.command();
        String error = session.isWorker() ? null : busy.refusal(command);
        if (error == null) {
            error = bundlesRefusal(session, request, trial);
        }
        if (error == null) {
            error = CommandAccess.refusal(settings, command, session);
        }
        if (error == null) {
            error = wrongContext(session, command);
        }
        if (error == null && !session.isWorker()) {
            error = oomChecks.refusal(session, request);
        }
        return error == null ? null : new CommandException(error);
    }

    /**
     * Why a command cannot run a request within itself, or null. A transaction's requests have passed the checks
     * together, so only access is checked again: an earlier one may have changed the user.
     */
    @Nullable
    CommandException nestedRefusal(ClientSession session, Request request, Request outer) {
        if (!resolver.isWellFormed(request)) {
            return resolver.malformed(request);
        }
        String error;
        if (outer.command().hasFixedScope(Scope.TRANSACTION)) {
            error = guards.refusal(Guards.Selection.ACCESS, session, request, outer.command(), false);
        } else {
            error = routing == null ? null : redirection(routing, session, request, outer);
            if (error == null) {
                error = guards.refusal(Guards.Selection.ALL, session, request, outer.command(), false);
            }
            if (error == null && !session.isWorker()) {
                error = oomChecks.nestedRefusal(request);
            }
        }
        return error == null ? null : new CommandException(error);
    }

    /** Whether the access rules would let the command run the request within itself. */
    boolean isPermitted(ClientSession session, Request request, Command caller) {
        return resolver.isWellFormed(request)
                && guards.refusal(Guards.Selection.ACCESS, session, request, caller, true) == null;
    }

    /** The access rules speak before the router, so that an unauthorized client learns nothing about the cluster. */
    private @Nullable String redirection(
            ClusterRouting cluster, ClientSession session, Request request, @Nullable Request outer) {
        boolean runsTransaction = !request.hasKeys() && request.scope() == Scope.TRANSACTION;
        if (session.isWorker() || (!runsTransaction && cluster.isServed(request))) {
            return null;
        }
        List<Request> parts = runsTransaction ? wellFormedRequests(session) : List.of(request);
        String redirection = cluster.redirection(session, parts, outer, keyspace);
        if (redirection == null) {
            return null;
        }
        Command caller = outer == null ? null : outer.command();
        String denial = guards.refusal(Guards.Selection.ACCESS, session, request, caller, false);
        if (denial == null && runsTransaction) {
            session.transaction().setRedirected();
        }
        return denial != null ? denial : redirection;
    }

    /** A transaction is refused whole, before any of it runs, except by the access rules. */
    private @Nullable String guardsRefusal(ClientSession session, Request request, boolean trial) {
        String error = guards.refusal(Guards.Selection.ALL, session, request, null, trial);
        if (error != null || request.scope() != Scope.TRANSACTION) {
            return error;
        }
        for (Request queued : wellFormedRequests(session)) {
            error = guards.refusal(Guards.Selection.ALL_BUT_ACCESS, session, queued, null, false);
            if (error != null) {
                return error;
            }
        }
        return null;
    }

    private static @Nullable String wrongContext(ClientSession session, Command command) {
        if (command.has(Flag.NO_MULTI) && session.transaction().isOpen()) {
            return "ERR Command not allowed inside a transaction";
        }
        if (session.isSubscriber() && session.protocol() == Protocol.RESP2 && !command.has(Flag.SUBSCRIBER)) {
            return "ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
        }
        return null;
    }

    /** A queued request may no longer fit its command, if a bundle has replaced that. */
    private List<Request> wellFormedRequests(ClientSession session) {
        return session.transaction().requests().stream()
                .filter(resolver::isWellFormed)
                .toList();
    }
}
