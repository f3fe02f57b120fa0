package io.mortise.host.framework;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;

/**
 * Removes one plug-in's drivers from {@code DriverManager}. {@link JdbcDrivers} defines a copy of this class in a child
 * of the plug-in's class loader, so it is public, and uses only the JDK.
 */
public final class JdbcDeregistration implements Runnable {

    @Override
    public void run() {
        ClassLoader plugin = getClass().getClassLoader().getParent();
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            try {
                if (plugin.equals(driver.getClass().getClassLoader())) {
                    DriverManager.deregisterDriver(driver);
                }
            } catch (SQLException e) {
                throw new IllegalStateException("Cannot remove the JDBC driver " + driver, e);
            }
        }
    }
}
