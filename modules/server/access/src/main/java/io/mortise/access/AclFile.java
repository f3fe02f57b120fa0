package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.setting.Settings;
import io.mortise.spi.io.FileErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** The ACL file, in Redis's format: one line for each user, as {@code ACL LIST} shows it. */
record AclFile(Path path) {

    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^" + Latin1.fromText("\uFEFF"));

    /** The most errors that are reported. A file with more is probably not an ACL file. */
    private static final int MAX_FAULTS = 20;

    /** Reads the users. If any line is wrong, it throws an exception that names the wrong lines. */
    Collection<User> read(RuleParser reader) throws IOException {
        UserDeclarations declarations = new UserDeclarations(reader);
        List<String> faults = new ArrayList<>();
        List<String> lines =
                BYTE_ORDER_MARK.matcher(content()).replaceFirst("").lines().toList();
        for (int index = 0; index < lines.size() && faults.size() < MAX_FAULTS; index++) {
            List<String> words = SPACES.splitAsStream(lines.get(index))
                    .filter(word -> !word.isEmpty())
                    .toList();
            if (words.isEmpty() || words.get(0).startsWith("#")) {
                continue;
            }
            String fault = words.get(0).equalsIgnoreCase("user")
                    ? declarations.add(words.subList(1, words.size()))
                    : "A line should start with user keyword followed by the username";
            if (fault != null) {
                faults.add(path + ":" + (index + 1) + ": " + Latin1.toText(fault) + "."
                        + UserDeclarations.hintOnSpaces(words));
            }
        }
        if (!faults.isEmpty()) {
            throw new IOException(String.join(" ", faults));
        }
        return declarations.users();
    }

    /** Replaces the file atomically. */
    void write(List<User> users, Settings settings) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (User user : users) {
            content.writeBytes(user.line().toArray());
            content.write('\n');
        }
        settings.replaceFile(path, content.toByteArray());
    }

    private String content() throws IOException {
        try {
            return Latin1.of(Bytes.wrap(Files.readAllBytes(path)));
        } catch (IOException e) {
            throw new IOException("Error loading ACLs, opening file '" + path + "': " + FileErrors.reason(e) + ".", e);
        }
    }
}
