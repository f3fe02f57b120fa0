package io.mortise.distribution.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** The classes of the page. A test reaches each through an interface with the same name and methods. */
record RecipeClasses(URLClassLoader classes) {
    private static final Path PAGE = Path.of("../../docs/recipes.md");
    private static final Pattern EXAMPLE =
            Pattern.compile("(?s)```java\n(.*?\npublic (?:final class|record) (\\w+).*?)```");

    static RecipeClasses compile(Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-Xlint:deprecation", "-Werror"));
        arguments.addAll(List.of("-d", folder.toString(), "-cp", System.getProperty("java.class.path")));
        Matcher example = EXAMPLE.matcher(Files.readString(PAGE));
        while (example.find()) {
            arguments.add(Files.writeString(folder.resolve(example.group(2) + ".java"), example.group(1))
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return new RecipeClasses(
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, RecipeClasses.class.getClassLoader()));
    }

    <T> T make(Class<T> face, Object... arguments) throws ReflectiveOperationException {
        Class<?> type = classes.loadClass(face.getSimpleName());
        Object recipe = type.getConstructors()[0].newInstance(arguments);
        return face.cast(Proxy.newProxyInstance(
                face.getClassLoader(), new Class<?>[] {face}, (proxy, method, values) -> {
                    try {
                        return type.getMethod(method.getName(), method.getParameterTypes())
                                .invoke(recipe, values);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
