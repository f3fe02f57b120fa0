package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import io.mortise.core.dispatch.Guards.Question;
import io.mortise.core.setting.Audience;
import io.mortise.core.table.Route;
import io.mortise.core.wire.RespWriter;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a session's request once its locks are held: it is refused, queued or run. */
final class Runner {

    private Runner() {}

    /** Writes the request's reply to the desk's buffer, or returns what holds it up. The caller finishes the step. */
    static @Nullable Suspension run(Desk desk, ClientSession session, Request request) {
        RespWriter out = desk.out();
        int start = out.size();
        out.use(session.protocol());
        session.noteAttempt();
        CommandException refusal = refusal(desk, session, request, Question.ALL);
        Suspension postponed = refusal == null ? desk.dispatch().postponements.check(session, request) : null;
        if (postponed != null) {
            return postponed;
        }
        if (refusal != null) {
            Bytes error = session.transaction().refused(request, refusal);
            desk.dispatch().observers.refused(session, request, error);
            out.error(error);
        } else if (session.queues(request.route())) {
            queue(desk, session, request);
        } else {
            session.noteCommand(request.route().command());
            Suspension suspension = new CommandCall(desk, session, request, !session.isWorker()).execute();
            if (suspension != null) {
                return suspension;
            }
        }
        session.replied(out, start);
        return null;
    }

    /** Why no session could run the request, or null. */
    static @Nullable CommandException malformation(Desk desk, Request request) {
        Route route = desk.resolve(request);
        if (route == null) {
            return desk.table().unknown(request);
        }
        Command command = route.command();
        return command.accepts(request.count()) ? null : CommandException.wrongArity(command);
    }

    /** Why the session cannot run the request now, or null. */
    static @Nullable CommandException refusal(Desk desk, ClientSession session, Request request, Question question) {
        CommandException refusal = malformation(desk, request);
        if (refusal == null && !session.isWorker()) {
            refusal = desk.dispatch().busy.refusal(request.route().command());
        }
        KernelRouting routing = desk.dispatch().routing;
        if (refusal == null && routing != null) {
            refusal = routing.refusal(desk, session, request, null);
        }
        if (refusal == null && !desk.dispatch().guards.isEmpty()) {
            refusal = guarded(desk, session, request, question);
        }
        if (refusal != null) {
            return refusal;
        }
        Command command = request.route().command();
        refusal = Audience.refusal(desk.dispatch().server.settings(), command, session);
        if (refusal != null) {
            return refusal;
        }
        if (session.transaction().isOpen() && command.has(Flag.NO_MULTI)) {
            return new CommandException("ERR Command not allowed inside a transaction");
        }
        if (session.isSubscriber() && session.protocol() == Protocol.RESP2 && !command.has(Flag.SUBSCRIBER)) {
            return new CommandException("ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context");
        }
        String shortage = Rationing.refusal(desk, session, request);
        return shortage == null ? null : new CommandException(shortage);
    }

    /** A transaction is refused whole, before any of it runs, except by the access rules. */
    private static @Nullable CommandException guarded(
            Desk desk, ClientSession session, Request request, Question question) {
        Guards guards = desk.dispatch().guards;
        CommandException refusal = guards.refusal(session, request, null, question);
        if (request.route().command().scope(request) == Scope.TRANSACTION) {
            for (Request queued : session.transaction().requests()) {
                if (refusal == null && malformation(desk, queued) == null) {
                    refusal = guards.refusal(session, queued, null, Question.ALL_BUT_ACCESS);
                }
            }
        }
        return refusal;
    }

    private static void queue(Desk desk, ClientSession session, Request request) {
        int limit = desk.dispatch().clientLimit;
        if (session.transaction().add(request, limit)) {
            desk.out().status("QUEUED");
        } else {
            String error = "ERR transaction is larger than the limit of " + limit + " bytes";
            desk.out().error(session.transaction().refused(request, new CommandException(error)));
        }
    }
}
