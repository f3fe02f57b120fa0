package io.mortise.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An embedded server offers plug-ins the packages of its library bundles, as the stand-alone server does. */
class PluginImportsIT {

    private static final String MANIFEST = """
            Bundle-ManifestVersion: 2
            Bundle-SymbolicName: importer
            Import-Package: io.mortise.api, io.mortise.client
            Service-Component: importer.xml
            """;

    private static final String COMPONENT = """
            <component name="importer">
              <implementation class="%s"/>
              <service><provide interface="io.mortise.api.Extension"/></service>
            </component>
            """.formatted(Importer.class.getName());

    @Test
    void aPluginGetsTheServersCopyOfAPackageThatItImports(@TempDir Path folder) throws Exception {
        Path jar = folder.resolve("importer.jar");
        String classFile = Importer.class.getName().replace('.', '/') + ".class";
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar));
                InputStream importer = getClass().getClassLoader().getResourceAsStream(classFile)) {
            zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            zip.write(MANIFEST.getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry("importer.xml"));
            zip.write(COMPONENT.getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry(classFile));
            importer.transferTo(zip);
        }

        try (Mortise server = Mortise.builder().plugin(jar).start();
                RespClient client = RespClient.connect(server.port())) {
            assertThat(client.require("INFO", "server").text()).contains("imported_from:mortise-client");
        }
    }

    /** The content of the plug-in. */
    public static final class Importer implements Extension {

        @Override
        public void report(Report report) {
            report.add(
                    "server", "imported_from", RespClient.class.getClassLoader().getName());
        }
    }
}
