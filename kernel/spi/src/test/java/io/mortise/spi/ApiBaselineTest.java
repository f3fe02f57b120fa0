package io.mortise.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Guards what plug-ins and engines link against: the packages under {@code io.mortise.api}. The test is in this module
 * because the SPI's jar holds one of those packages, {@code io.mortise.api.engine}.
 */
class ApiBaselineTest {

    private static final Path BASELINE = Path.of("../api/baseline.txt");
    private static final int MAX_PUBLIC_TYPES = 90;
    private static final String ADVICE = """
            The API differs from kernel/api/baseline.txt.
            A removed line breaks existing plug-ins. So does a new abstract method in an interface that they implement.
            If the change is intended, follow "Changing the API" in docs/plugins.md.
            """;

    @Test
    void theApiIsAsTheBaselineRecordsIt() throws Exception {
        SortedMap<String, List<String>> types = publicTypesBeside(Extension.class);
        types.putAll(publicTypesBeside(StorageEngine.class));
        List<String> actual = types.values().stream().flatMap(List::stream).toList();
        if (Boolean.getBoolean("api.accept")) {
            Files.write(BASELINE, actual);
        }
        List<String> recorded = Files.readAllLines(BASELINE);

        List<String> differences = new ArrayList<>();
        recorded.stream().filter(line -> !actual.contains(line)).forEach(line -> differences.add("\n- " + line));
        actual.stream().filter(line -> !recorded.contains(line)).forEach(line -> differences.add("\n+ " + line));
        assertThat(differences).as(ADVICE).isEmpty();
    }

    @Test
    void theApiStaysSmallEnoughToReadInOneSitting() throws Exception {
        assertThat(publicTypesBeside(Extension.class).keySet())
                .contains(Extension.class.getName())
                .hasSizeLessThanOrEqualTo(MAX_PUBLIC_TYPES);
    }

    /** Returns the signatures of each public API type in the jar or folder that holds the class, by the type's name. */
    private static SortedMap<String, List<String>> publicTypesBeside(Class<?> member)
            throws IOException, URISyntaxException {
        Path origin = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.isDirectory(origin)) {
            return publicTypesUnder(origin);
        }
        try (FileSystem jar = FileSystems.newFileSystem(origin)) {
            return publicTypesUnder(jar.getPath("/"));
        }
    }

    private static SortedMap<String, List<String>> publicTypesUnder(Path root) throws IOException {
        SortedMap<String, List<String>> types = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root.resolve("io/mortise/api"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String name =
                        root.relativize(file).toString().replace(".class", "").replaceAll("[/\\\\]", ".");
                List<String> signatures = signatures(file);
                if (signatures.get(0).startsWith("public ")) {
                    types.put(name, label(name, signatures));
                }
            }
        }
        return types;
    }

    /** Returns the type's declaration, followed by its public and protected members and the values of its constants. */
    private static List<String> signatures(Path classFile) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int status = ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(
                        writer,
                        writer,
                        "-protected",
                        "-constants",
                        classFile.toUri().toString());
        assertThat(status).as(output.toString()).isZero();
        return output.toString()
                .lines()
                .filter(line -> !line.startsWith("Compiled from") && !line.equals("}"))
                .map(line -> line.strip().replaceFirst(" \\{$|;$", ""))
                .toList();
    }

    /** Starts each line with the type's name and sorts the members, so that their order in the source does not matter. */
    private static List<String> label(String type, List<String> signatures) {
        return Stream.concat(
                        signatures.stream().limit(1),
                        signatures.stream().skip(1).sorted())
                .map(signature -> type.replace("io.mortise.api.", "") + ": " + signature)
                .toList();
    }
}
