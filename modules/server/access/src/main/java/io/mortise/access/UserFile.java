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
record UserFile(Path path) {

    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^" + Latin1.fromText("\uFEFF"));

    /** How many faults are reported of a file that may not be an ACL file at all. */
    private static final int MAX_FAULTS = 20;

    /** Its users, if every line is right. The message of the exception names the lines that are not. */
    Collection<User> read(RuleReader reader) throws IOException {
        Declarations declarations = new Declarations(reader);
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
                        + Declarations.hintOnSpaces(words));
            }
        }
        if (!faults.isEmpty()) {
            throw new IOException(String.join(" ", faults));
        }
        return declarations.users();
    }

    /** After a crash the file is the old one or the new one, whole. */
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
