package io.mortise.core.dispatch;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Session;
import io.mortise.core.keyspace.Access;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.wire.RespWriter;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a handler, whose request has been checked and whose locks are held. */
final class CommandCall implements Call {

    private static final Logger LOG = LoggerFactory.getLogger(CommandCall.class);

    private final Dispatch dispatch;
    private final Step step;
    private final ClientSession session;
    private final Request request;
    private final Command command;
    private final RespWriter out;
    private final boolean canBlock;
    private final Access access;
    private @Nullable Wait wait;

    CommandCall(
            Dispatch dispatch, Step step, ClientSession session, Request request, RespWriter out, boolean canBlock) {
        this.dispatch = dispatch;
        this.step = step;
        this.session = session;
        this.request = request;
        this.command = request.route().command();
        this.out = out;
        this.canBlock = canBlock;
        this.access = new Access(step, session, command, request.route().mayWrite());
    }

    /** Runs the handler and settles its changes. Returns what it waits for, or null if it has replied. */
    @Nullable
    Wait execute() {
        int start = out.size();
        try {
            command.handler().handle(this);
        } catch (CommandException e) {
            fail(start, e.getMessage());
        } catch (Throwable e) {
            LOG.error("Command '{}' failed", command.name(), e);
            fail(start, "ERR command '" + command.name() + "' failed: " + e);
        }
        access.settle(request);
        if (wait != null) {
            out.rewind(start);
            return wait;
        }
        step.count(Counter.TOTAL_COMMANDS_PROCESSED);
        if (step.hasListeners() && command.has(Flag.READ_ONLY)) {
            step.tell(listener -> listener.read(request.keys(), session));
        }
        return null;
    }

    @Override
    public int count() {
        return request.count();
    }

    @Override
    public Bytes bytes(int position) {
        return request.bytes(position);
    }

    @Override
    public Command command() {
        return command;
    }

    @Override
    public Reply reply() {
        return out;
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public Server server() {
        return dispatch.server;
    }

    @Override
    public long now() {
        return step.now();
    }

    @Override
    public RandomGenerator random() {
        return step.random();
    }

    @Override
    public Key key(int position) {
        Key declared = request.keyAt(position);
        return declared != null ? declared : key(request.bytes(position));
    }

    @Override
    public Key key(Bytes name) {
        if (command.scope(request) != Scope.SERVER) {
            throw access.misuse("touched a key that it does not declare");
        }
        return dispatch.databases.keys().of(name.copy());
    }

    @Override
    public Keyspace keyspace() {
        return access.keyspace(session.database());
    }

    @Override
    public Keyspace keyspace(int database) {
        return access.keyspace(database);
    }

    @Override
    public void run(List<Bytes> words) {
        Request inner = new Request(words);
        String malformation = Runner.malformation(dispatch, inner);
        if (malformation != null) {
            out.error(malformation);
            return;
        }
        Command called = inner.route().command();
        if (called.has(Flag.WRITE) && command.has(Flag.READ_ONLY)) {
            throw access.misuse("called '" + called.name() + "', but is declared read-only");
        }
        if (called.scope(inner) == Scope.SERVER && !step.locks().isAlone()) {
            throw access.misuse("called '" + called.name() + "', but its scope is not the server");
        }
        access.settle(request);
        new CommandCall(dispatch, step, session, inner, out, false).execute();
        access.refresh();
    }

    @Override
    public boolean canBlock() {
        return canBlock;
    }

    @Override
    public void block(Wait wanted) {
        if (!canBlock) {
            throw access.misuse("cannot block here");
        }
        wait = wanted;
    }

    @Override
    public void replaceArgument(int position, Bytes word) {
        request.replace(position, word);
    }

    private void fail(int start, String error) {
        wait = null;
        out.rewind(start);
        out.error(error);
    }
}
