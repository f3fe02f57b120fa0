package io.mortise.sqlcache;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Handover;
import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.Key;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The commands, settings and life cycle of the cache. */
@Component
public final class SqlCache implements Extension, Handover {

    private static final Family FAMILY = Family.of("sql-cache");
    private static final String WRITER_LOCK = "writer-lock";

    private final Setting<String> url = Setting.of("sql-url", Format.text(), "")
            .summary("The JDBC URL of the database.")
            .secret()
            .fixed();
    private final Setting<String> user = Setting.of("sql-user", Format.text(), "")
            .summary("The database's user.")
            .fixed();
    private final Setting<String> password = Setting.of("sql-password", Format.text(), "")
            .summary("That user's password.")
            .secret()
            .fixed();
    private final Setting<String> tableName = Setting.of(
                    "sql-table", Format.of(SqlCache::identifier, name -> name), "cache")
            .summary("The table that holds the rows.")
            .fixed();
    private final Setting<Long> secondsToLive = Setting.of("sql-ttl", Format.integer(1, Integer.MAX_VALUE), "3600")
            .summary("How many seconds a key stays once the table has its row.");

    private final PendingRows pending = new PendingRows();
    private final ExecutorService readers = Executors.newFixedThreadPool(SqlTable.CONNECTIONS);
    private @Nullable Server server;
    private @Nullable SqlTable table;
    private @Nullable RowWriter writer;
    private Lock writerLock = new ReentrantLock();

    @Override
    public List<Setting<?>> settings() {
        return List.of(url, user, password, tableName, secondsToLive);
    }

    @Override
    public List<DataType> dataTypes() {
        return List.of(Row.TYPE);
    }

    @Override
    public List<Command> commands() {
        return List.of(
                FAMILY.command("SQL.GET", "key")
                        .summary("Returns a row's data, and reads it from the table if the key does not have it.")
                        .arity(2)
                        .flags(Flag.WRITE, Flag.DENY_OOM)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS))
                        .handler(this::get),
                FAMILY.command("SQL.SET", "key data")
                        .summary("Sets a row's data at once, and writes it to the table soon after.")
                        .arity(3)
                        .flags(Flag.WRITE, Flag.DENY_OOM, Flag.FAST)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.UPDATE))
                        .handler(call -> change(call, call.bytes(2))),
                FAMILY.command("SQL.DEL", "key")
                        .summary("Deletes a row at once, and from the table soon after.")
                        .arity(2)
                        .flags(Flag.WRITE, Flag.FAST)
                        .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.DELETE))
                        .handler(call -> change(call, null)));
    }

    @Override
    public void start(Server started) throws StartupException {
        if (url.get().isEmpty()) {
            throw new StartupException("The SQL cache needs the setting sql-url");
        }
        server = started;
        table = new SqlTable(url.get(), user.get(), password.get(), tableName.get());
        started.index(Row.DATABASE, pending);
    }

    @Override
    public void takeOver(Map<String, Object> state) {
        writerLock = (Lock) state.getOrDefault(WRITER_LOCK, writerLock);
        writer = new RowWriter(requireNonNull(server), requireNonNull(table), pending, this::millisToLive, writerLock);
        writer.start();
    }

    @Override
    public Map<String, Object> handOver() {
        requireNonNull(writer).close();
        return Map.of(WRITER_LOCK, writerLock);
    }

    @Override
    public void report(Report report) {
        report.add("sql", "sql_pending_rows", pending.size());
    }

    @Override
    public void stop() {
        readers.shutdown();
        if (writer != null) {
            writer.close();
        }
        requireNonNull(table).close();
    }

    private void get(Call call) {
        Row row = Row.read(call.keyspace().map(checkedKey(call), Row.TYPE));
        if (row != null) {
            call.reply().bulkOrNil(row.value());
            return;
        }
        Bytes id = call.bytes(1).copy();
        call.await(CompletableFuture.supplyAsync(() -> read(id), readers), (again, data) -> {
            if (again.keyspace().exists(again.key(1))) {
                get(again); // A script has written the key meanwhile, without naming it.
                return;
            }
            new Row(data.orElse(null), false).store(again, millisToLive());
            again.reply().bulkOrNil(data.orElse(null));
        });
    }

    private Optional<Bytes> read(Bytes id) {
        try {
            return Optional.ofNullable(requireNonNull(table).read(id));
        } catch (SQLException e) {
            throw new CommandException("ERR the table cannot be read: " + e.getMessage());
        }
    }

    private void change(Call call, @Nullable Bytes data) {
        checkedKey(call);
        Setting<?> policy = call.server().settings().find("maxmemory-policy");
        if (policy != null && policy.text().startsWith("allkeys")) {
            throw new CommandException(
                    "ERR the maxmemory-policy " + policy.text() + " could evict the row before it is written");
        }
        new Row(data, true).store(call, millisToLive());
        call.reply().ok();
    }

    private long millisToLive() {
        return TimeUnit.SECONDS.toMillis(secondsToLive.get());
    }

    private static Key checkedKey(Call call) {
        if (call.keyspace().index() != Row.DATABASE) {
            throw new CommandException("ERR the SQL cache uses only database " + Row.DATABASE);
        }
        if (!call.bytes(1).isUtf8() || call.bytes(1).indexOf(0, 0) >= 0) {
            throw new CommandException("ERR a row's id must be UTF-8 text without a zero byte");
        }
        return call.key(1);
    }

    private static String identifier(String name) {
        if (!name.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)?")) {
            throw new SettingException("argument must be a table's name, such as cache or shop.cache");
        }
        return name;
    }
}
