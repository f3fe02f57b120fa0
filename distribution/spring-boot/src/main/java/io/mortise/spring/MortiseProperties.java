package io.mortise.spring;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties of the embedded server. {@code spring-configuration-metadata.json} describes them to IDEs.
 *
 * @param settings the server's settings, by the names that they have in a config file
 * @param plugins the jars of plug-ins that must load
 */
@ConfigurationProperties("mortise")
record MortiseProperties(
        @DefaultValue Map<String, Object> settings,
        @DefaultValue List<File> plugins) {

    /** Returns the settings as the server's flags. */
    List<String> arguments() {
        List<String> arguments = new ArrayList<>();
        settings.forEach((name, value) -> arguments.addAll(List.of("--" + name, textOf(name, value))));
        return arguments;
    }

    @Nullable
    String password() {
        Object value = settings.get("requirepass");
        return value == null ? null : textOf("requirepass", value);
    }

    private static String textOf(String name, Object value) {
        if (value instanceof Map) {
            throw new IllegalArgumentException("mortise.settings." + name + " needs a single value. If the setting's"
                    + " name has a dot, put the name in brackets, as in mortise.settings[a.b]");
        }
        // YAML reads yes and no as booleans.
        return value instanceof Boolean on ? (on ? "yes" : "no") : value.toString();
    }
}
