package io.mortise.transactions;

import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.SKIP_SLOWLOG;
import static io.mortise.api.command.Flag.STALE;
import static io.mortise.api.command.Flag.UNQUEUED;

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Transaction;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Publishes the transaction commands. */
@Component(service = Extension.class)
public final class TransactionsExtension implements Extension {

    private static final Family TRANSACTIONS = Family.of("transactions", "transaction");

    @Override
    public List<Command> commands() {
        return List.of(MULTI, EXEC, DISCARD, WATCH, UNWATCH);
    }

    private static final Command MULTI = TRANSACTIONS
            .command("MULTI", "")
            .summary("Queues the commands that follow, until EXEC or DISCARD.")
            .arity(1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, ALLOW_BUSY, UNQUEUED)
            .handler(TransactionsExtension::multi);

    private static void multi(Call call) {
        Transaction transaction = SystemSession.of(call).transaction();
        if (transaction.isOpen()) {
            throw new CommandException("ERR MULTI calls can not be nested");
        }
        transaction.begin();
        call.reply().ok();
    }

    private static final Command EXEC = TRANSACTIONS
            .command("EXEC", "")
            .summary("Runs the queued commands as one step, unless a watched key has changed.")
            .arity(1)
            .flags(NO_SCRIPT, LOADING, STALE, SKIP_SLOWLOG, UNQUEUED)
            .scope(Scope.TRANSACTION)
            .handler(TransactionsExtension::exec);

    private static void exec(Call call) {
        Transaction transaction = open(call, "EXEC");
        List<List<Bytes>> requests = transaction.queued();
        boolean hasQueueError = transaction.hasQueueingError();
        boolean watchedKeyChanged = transaction.hasWatchedKeyChanged(call);
        transaction.end();
        if (hasQueueError) {
            throw new CommandException("EXECABORT Transaction discarded because of previous errors.");
        }
        if (watchedKeyChanged) {
            call.reply().nilArray();
        } else {
            call.reply().array(requests.size());
            requests.forEach(call::run);
        }
    }

    private static final Command DISCARD = TRANSACTIONS
            .command("DISCARD", "")
            .summary("Drops the queued commands and the watches.")
            .arity(1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, ALLOW_BUSY, UNQUEUED)
            .handler(TransactionsExtension::discard);

    private static void discard(Call call) {
        open(call, "DISCARD").end();
        call.reply().ok();
    }

    private static final Command WATCH = TRANSACTIONS
            .command("WATCH", "key...")
            .summary("Makes the next EXEC run nothing if one of the keys changes before it.")
            .arity(-2)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, ALLOW_BUSY, UNQUEUED)
            .keys(KeySpec.from(1, KeyFlag.READ))
            .handler(TransactionsExtension::watch);

    private static void watch(Call call) {
        Transaction transaction = SystemSession.of(call).transaction();
        if (transaction.isOpen()) {
            throw new CommandException("ERR WATCH inside MULTI is not allowed");
        }
        for (int position = 1; position < call.count(); position++) {
            transaction.watch(call, call.key(position));
        }
        call.reply().ok();
    }

    private static final Command UNWATCH = TRANSACTIONS
            .command("UNWATCH", "")
            .summary("Stops watching all keys.")
            .arity(1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, ALLOW_BUSY)
            .handler(TransactionsExtension::unwatch);

    private static void unwatch(Call call) {
        SystemSession.of(call).transaction().unwatch();
        call.reply().ok();
    }

    private static Transaction open(Call call, String commandName) {
        Transaction transaction = SystemSession.of(call).transaction();
        if (!transaction.isOpen()) {
            throw new CommandException("ERR " + commandName + " without MULTI");
        }
        return transaction;
    }
}
