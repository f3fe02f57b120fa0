package io.mortise.core.dispatch;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Wait;
import io.mortise.core.table.Route;
import io.mortise.core.table.Table;
import io.mortise.core.wire.RespWriter;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a client's request once it is admitted: it is refused, queued or run. */
final class Runner {

    private Runner() {}

    /** Writes the request's reply to the lane's buffer, or returns what it waits for. */
    static @Nullable Wait run(IoLane lane, ClientSession session, Request request) {
        RespWriter out = lane.out;
        int start = out.size();
        out.use(session.protocol());
        String refusal = refusal(lane.dispatch, session, request);
        if (refusal != null) {
            out.error(session.transaction().refused(request, refusal));
        } else if (session.queues(request.route())) {
            queue(lane, session, request);
        } else {
            session.noteCommand(request.route().command());
            Wait wait = new CommandCall(lane.dispatch, lane.step, session, request, out, true).execute();
            if (wait != null) {
                return wait;
            }
        }
        session.replied(out, start);
        return null;
    }

    /** Why no session could run the request, or null. */
    static @Nullable String malformation(Dispatch dispatch, Request request) {
        Table table = dispatch.table();
        Route route = request.resolve(table, dispatch.databases.keys());
        if (route == null) {
            return table.unknown(request);
        }
        Command command = route.command();
        return command.accepts(request.count())
                ? null
                : CommandException.wrongArity(command).getMessage();
    }

    private static @Nullable String refusal(Dispatch dispatch, ClientSession session, Request request) {
        String malformation = malformation(dispatch, request);
        if (malformation != null) {
            return malformation;
        }
        Command command = request.route().command();
        if (session.transaction().isOpen() && command.has(Flag.NO_MULTI)) {
            return "ERR Command not allowed inside a transaction";
        }
        if (session.isSubscriber() && session.protocol() == Protocol.RESP2 && !command.has(Flag.SUBSCRIBER)) {
            return "ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
        }
        return null;
    }

    private static void queue(IoLane lane, ClientSession session, Request request) {
        int limit = lane.dispatch.clientLimit;
        if (session.transaction().add(request, limit)) {
            lane.out.status("QUEUED");
        } else {
            String error = "ERR transaction is larger than the limit of " + limit + " bytes";
            lane.out.error(session.transaction().refused(request, error));
        }
    }
}
