package io.mortise.host.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.namespace.BundleNamespace;
import org.osgi.framework.namespace.ExecutionEnvironmentNamespace;
import org.osgi.framework.namespace.HostNamespace;
import org.osgi.framework.namespace.NativeNamespace;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Says in plain words what a bundle needs and cannot get. Felix names only the first such requirement, and gives it as
 * an LDAP filter, such as {@code (&(osgi.wiring.package=a.b)(version>=1.2.0)(!(version>=2.0.0)))}.
 */
final class UnmetRequirements {

    private static final Pattern LOWEST_VERSION = Pattern.compile("(?<!\\(!)\\((?:bundle-)?version>?=([^)]+)\\)");
    private static final Pattern VERSION_LIMIT = Pattern.compile("\\(!\\((?:bundle-)?version>=([^)]+)\\)");

    /** The bundle itself and all others, except its other versions. */
    private final List<BundleRevision> providers;

    private final Set<String> absentPackages = new TreeSet<>();
    private final Set<String> absentApiPackages = new TreeSet<>();
    private final Set<String> otherFaults = new TreeSet<>();

    private UnmetRequirements(Bundle bundle, Bundle[] installed) {
        providers = Stream.of(installed)
                .filter(other -> other.equals(bundle)
                        || !String.valueOf(other.getSymbolicName()).equals(bundle.getSymbolicName()))
                .map(other -> other.adapt(BundleRevision.class))
                .toList();
    }

    /** Returns everything that the bundle lacks, or null if each of its requirements has a provider. */
    static @Nullable String describe(Bundle bundle, Bundle[] installed) {
        UnmetRequirements unmet = new UnmetRequirements(bundle, installed);
        bundle.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
                .filter(UnmetRequirements::isMandatory)
                .forEach(unmet::check);
        List<String> faults = new ArrayList<>(unmet.otherFaults);
        if (!unmet.absentApiPackages.isEmpty()) {
            faults.add("it was built for another version of Mortise, which has " + listed(unmet.absentApiPackages));
        }
        if (!unmet.absentPackages.isEmpty()) {
            faults.add("it uses " + listed(unmet.absentPackages)
                    + ", which nothing in the server provides. A library belongs in the folder lib/ inside the jar;"
                    + " mortise-plugin-parent puts each Maven dependency there, unless its scope is provided or test");
        }
        return faults.isEmpty() ? null : String.join("; ", faults);
    }

    private static String listed(Set<String> packages) {
        return (packages.size() == 1 ? "the package " : "the packages ") + String.join(", ", packages);
    }

    private static boolean isMandatory(BundleRequirement requirement) {
        Map<String, String> directives = requirement.getDirectives();
        return directives
                        .getOrDefault(Constants.RESOLUTION_DIRECTIVE, Constants.RESOLUTION_MANDATORY)
                        .equals(Constants.RESOLUTION_MANDATORY)
                && directives
                        .getOrDefault(Constants.EFFECTIVE_DIRECTIVE, Constants.EFFECTIVE_RESOLVE)
                        .equals(Constants.EFFECTIVE_RESOLVE);
    }

    private void check(BundleRequirement requirement) {
        String namespace = requirement.getNamespace();
        if (capabilities(namespace).anyMatch(requirement::matches)) {
            return;
        }
        String filter = requirement.getDirectives().getOrDefault(Constants.FILTER_DIRECTIVE, "");
        String name = requireNonNullElse(
                firstMatch(Pattern.compile("\\(" + Pattern.quote(namespace) + "=([^)]+)\\)"), filter), namespace);
        switch (namespace) {
            case PackageNamespace.PACKAGE_NAMESPACE -> {
                if (!addWrongVersion("the package " + name, filter, versionsOf(namespace, name))) {
                    (SharedClassLoader.isOnClassPath(name + ".") ? absentApiPackages : absentPackages).add(name);
                }
            }
            case BundleNamespace.BUNDLE_NAMESPACE, HostNamespace.HOST_NAMESPACE -> {
                if (!addWrongVersion("the bundle " + name, filter, versionsOf(namespace, name))) {
                    otherFaults.add("it needs the bundle " + name + ", which is not loaded");
                }
            }
            case ExecutionEnvironmentNamespace.EXECUTION_ENVIRONMENT_NAMESPACE ->
                otherFaults.add("it was built for Java "
                        + requireNonNullElse(firstMatch(LOWEST_VERSION, filter), name)
                        + ", and the server runs on Java " + Runtime.version().feature());
            case NativeNamespace.NATIVE_NAMESPACE ->
                otherFaults.add("it has no native code for this operating system and processor");
            default ->
                otherFaults.add("its manifest asks for the OSGi feature " + name + ", which the server does not have");
        }
    }

    /** Returns false if no version is present at all. */
    private boolean addWrongVersion(String what, String filter, Set<String> present) {
        if (present.isEmpty()) {
            return false;
        }
        String lowest = firstMatch(LOWEST_VERSION, filter);
        String limit = firstMatch(VERSION_LIMIT, filter);
        String wanted = lowest == null
                ? "another version"
                : "version " + lowest + " or later" + (limit == null ? "" : ", but below " + limit);
        otherFaults.add("it needs " + what + " in " + wanted + ", and the server has " + String.join(" and ", present));
        return true;
    }

    private Set<String> versionsOf(String namespace, String name) {
        String attribute = namespace.equals(PackageNamespace.PACKAGE_NAMESPACE)
                ? Constants.VERSION_ATTRIBUTE
                : Constants.BUNDLE_VERSION_ATTRIBUTE;
        Set<String> versions = new TreeSet<>();
        capabilities(namespace)
                .map(BundleCapability::getAttributes)
                .filter(attributes -> name.equals(attributes.get(namespace)))
                .forEach(attributes -> versions.add(String.valueOf(attributes.get(attribute))));
        return versions;
    }

    private Stream<BundleCapability> capabilities(String namespace) {
        return providers.stream().flatMap(provider -> provider.getDeclaredCapabilities(namespace).stream());
    }

    private static @Nullable String firstMatch(Pattern pattern, String filter) {
        Matcher matcher = pattern.matcher(filter);
        return matcher.find() ? matcher.group(1) : null;
    }
}
