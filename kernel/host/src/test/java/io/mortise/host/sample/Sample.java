package io.mortise.host.sample;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** Publishes the name and version of the bundle that this class was loaded from, and passes for an engine. */
public final class Sample implements BundleActivator, Supplier<String>, StorageEngine {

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
    public String name() {
        return "sample";
    }

    @Override
    public Store open(StoreContext context) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String get() {
        Bundle origin = FrameworkUtil.getBundle(Sample.class);
        return origin.getSymbolicName() + " " + origin.getVersion().getMajor();
    }
}
