package io.mortise.sqlcache;

import com.zaxxer.hikari.HikariDataSource;
import io.mortise.api.bytes.Bytes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A table with a text column {@code id} as its primary key, and a binary column {@code data}. Its methods wait. */
final class SqlTable implements AutoCloseable {

    static final int CONNECTIONS = 8;

    private static final int TIMEOUT_SECONDS = 5;

    private final HikariDataSource pool = new HikariDataSource();
    private final String name;

    /** Connects only when it is first used, so the server starts while the database is down. */
    SqlTable(String url, String user, String password, String name) {
        this.name = name;
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setAutoCommit(false);
        pool.setMaximumPoolSize(CONNECTIONS + 1); // One more than the readers take, for the writer.
        pool.setMinimumIdle(0);
        pool.setInitializationFailTimeout(-1);
        pool.setConnectionTimeout(TimeUnit.SECONDS.toMillis(TIMEOUT_SECONDS));
    }

    @Nullable
    Bytes read(Bytes id) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement select = prepare(connection, "SELECT data FROM %s WHERE id = ?")) {
            select.setString(1, id.toString());
            try (ResultSet found = select.executeQuery()) {
                byte[] data = found.next() ? found.getBytes(1) : null;
                return data == null ? null : Bytes.wrap(data);
            }
        }
    }

    /** Writes or deletes all the rows in one transaction. Doing it twice does no harm. */
    void write(Map<Bytes, Row> rows) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            for (Map.Entry<Bytes, Row> row : rows.entrySet()) {
                String id = row.getKey().toString();
                Bytes value = row.getValue().value();
                if (value == null) {
                    execute(connection, "DELETE FROM %s WHERE id = ?", id);
                } else if (execute(connection, "UPDATE %s SET data = ? WHERE id = ?", value.toArray(), id) == 0) {
                    execute(connection, "INSERT INTO %s (data, id) VALUES (?, ?)", value.toArray(), id);
                }
            }
            connection.commit();
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private int execute(Connection connection, String template, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, template)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            return statement.executeUpdate();
        }
    }

    /** The table's name comes from a setting that allows only a plain identifier. */
    private PreparedStatement prepare(Connection connection, String template) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(template.replace("%s", name));
        statement.setQueryTimeout(TIMEOUT_SECONDS);
        return statement;
    }
}
