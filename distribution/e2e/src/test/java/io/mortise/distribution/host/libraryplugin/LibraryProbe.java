package io.mortise.distribution.host.libraryplugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.session.Session;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.client.Reply;
import java.io.InputStream;
import java.net.URI;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Uses the H2 database, and does what libraries commonly do with their class loader. */
@Component
public final class LibraryProbe implements Extension {

    private static final Logger LOG = LoggerFactory.getLogger(LibraryProbe.class);

    /** The callbacks in which {@code ServiceLoader} has found the library's provider. */
    private final Set<String> callbacks = new ConcurrentSkipListSet<>();

    /** H2 reports a failed statement through SLF4J. */
    private final Connection database = DriverManager.getConnection("jdbc:h2:mem:;TRACE_LEVEL_FILE=4");

    public LibraryProbe() throws SQLException {
        searchIn("constructor");
        DriverManager.registerDriver(new org.h2.Driver(), () -> LOG.info("A driver has been removed"));
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(Setting.of("library-level", Format.integer(0, 9), "0").onChange(level -> searchIn("setting")));
    }

    @Override
    public void start(Server server) {
        searchIn("start");
        server.guard(attempt -> {
            searchIn("guard");
            return null;
        });
        server.listen(new KeyListener() {
            @Override
            public void changed(int database, Key key, @Nullable Session session) {
                searchIn("listener");
            }
        });
    }

    @Override
    public void report(Report report) {
        searchIn("report");
    }

    @Override
    public List<Command> commands() {
        return List.of(
                command("LIBRARY.CALLBACKS", argument -> {
                    searchIn("handler");
                    return String.join(" ", callbacks);
                }),
                command("LIBRARY.SQL", this::query),
                command("LIBRARY.RESOURCE", LibraryProbe::readByUrlText),
                command("LIBRARY.CLASS", name -> Class.forName(name).getSimpleName()),
                command("LIBRARY.IMPORT", argument -> Reply.Absent.NIL.toString()),
                command(
                        "LIBRARY.RANDOM",
                        name -> RandomGenerator.of(name).getClass().getSimpleName()));
    }

    private void searchIn(String callback) {
        if (ServiceLoader.load(Driver.class).stream().anyMatch(provider -> provider.type() == org.h2.Driver.class)) {
            callbacks.add(callback);
        }
    }

    private String query(String sql) throws SQLException {
        try (ResultSet rows = database.createStatement().executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : "";
        }
    }

    /** XML parsers and class path scanners turn a resource's URL into text, and back. */
    private static String readByUrlText(String name) throws Exception {
        String url =
                String.valueOf(Thread.currentThread().getContextClassLoader().getResource(name));
        try (InputStream content = URI.create(url).toURL().openStream()) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    private static Command command(String name, Question question) {
        return Family.of("library")
                .command(name, "argument")
                .summary("Answers a test's question.")
                .arity(2)
                .handler(call -> answer(call, question));
    }

    private static void answer(Call call, Question question) {
        try {
            call.reply().bulk(question.ask(call.bytes(1).toString()));
        } catch (Exception e) {
            call.reply().bulk(e.getClass().getSimpleName());
        }
    }

    private interface Question {
        String ask(String argument) throws Exception;
    }
}
