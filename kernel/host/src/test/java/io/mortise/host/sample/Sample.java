package io.mortise.host.sample;

import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** Publishes the name and version of the bundle that this class was loaded from. */
public final class Sample implements BundleActivator, Supplier<String> {

    @Override
    public void start(BundleContext context) {
        String failure = context.getBundle().getHeaders().get("Failure");
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
        context.registerService(Supplier.class.getName(), this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public String get() {
        Bundle origin = FrameworkUtil.getBundle(Sample.class);
        return origin.getSymbolicName() + " " + origin.getVersion().getMajor();
    }
}
