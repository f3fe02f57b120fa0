package io.mortise.testkit.server;

import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.osgi.framework.connect.FrameworkUtilHelper;

/**
 * Stands in for Felix's cache folder, into which the scripting module unpacks Lua's native library. OSGi's {@code
 * FrameworkUtil} finds this class through {@code META-INF/services}.
 */
public final class BundleCache implements FrameworkUtilHelper {
    @Override
    public Optional<Bundle> getBundle(Class<?> member) {
        return Optional.of((Bundle) Proxy.newProxyInstance(
                Bundle.class.getClassLoader(), new Class<?>[] {Bundle.class}, (bundle, method, arguments) -> {
                    if (!method.getName().equals("getDataFile")) {
                        throw new UnsupportedOperationException("Without Felix there is no " + method);
                    }
                    return Files.createDirectories(Path.of("target", "bundle-cache"))
                            .resolve((String) arguments[0])
                            .toFile();
                }));
    }
}
