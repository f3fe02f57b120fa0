package io.mortise.distribution.released;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The test resources that are kept of one release. */
record Release(String commit) {

    static final Release FIRST = new Release("021339e");

    Path file(String name) {
        return Path.of("src/test/resources/released", commit, name);
    }

    /** Copies the sources of these classes to a folder. They are kept as text files, so that no refactoring alters them. */
    List<Path> copySources(Path folder, String... classNames) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String name : classNames) {
            sources.add(Files.copy(file("programs/" + name + ".java.txt"), folder.resolve(name + ".java")));
        }
        return sources;
    }

    /** Makes a folder of the plug-in that the data needs: the release's {@code notes.jar}. */
    Path copyDataPlugins(Path parent) throws IOException {
        Path plugins = Files.createDirectory(parent.resolve("plugins"));
        Files.copy(file("notes.jar"), plugins.resolve("notes.jar"));
        return plugins;
    }

    void unzip(String name, Path folder) throws IOException {
        try (InputStream file = Files.newInputStream(file(name + ".zip"));
                ZipInputStream zip = new ZipInputStream(file)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path target = folder.resolve(entry.getName());
                Files.createDirectories(entry.isDirectory() ? target : target.resolveSibling(""));
                if (!entry.isDirectory()) {
                    Files.copy(zip, target);
                }
            }
        }
    }

    /** Keeps all of the folder but the servers' logs. It never replaces a zip. */
    void zip(String name, Path folder) throws IOException {
        try (ZipOutputStream zip =
                        new ZipOutputStream(Files.newOutputStream(file(name + ".zip"), StandardOpenOption.CREATE_NEW));
                Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).sorted().toList()) {
                if (Files.isDirectory(file)) {
                    zip.putNextEntry(new ZipEntry(folder.relativize(file) + "/"));
                } else if (!file.endsWith("server.log")) {
                    zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                    Files.copy(file, zip);
                }
            }
        }
    }
}
