package io.mortise.host.misdeclared;

import io.mortise.spi.SystemExtension;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Publishes itself as a plain {@code @Component} would: as a {@link SystemExtension} only. */
public final class Misdeclared implements BundleActivator, SystemExtension {

    @Override
    public void start(BundleContext context) {
        context.registerService(SystemExtension.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}
}
