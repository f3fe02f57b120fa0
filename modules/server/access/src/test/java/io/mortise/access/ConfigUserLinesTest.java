package io.mortise.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConfigUserLinesTest {

    private static final RuleParser READER = new RuleParser(rule -> {}, false);
    private static final String OPEN = "default on nopass ~* &* +@all";
    private static final String LOCKED = "default on >secret ~* &* +@all";
    private static final String NOTHING = " sanitize-payload resetchannels -@all\n";

    @Test
    void aDefaultUserThatRequirepassDescribesGetsNoLine() {
        assertThat(rewrite("", "", OPEN)).isEmpty();
        assertThat(rewrite("", "secret", LOCKED)).isEmpty();
        assertThat(rewrite("default on >old ~* &* +@all\n", "secret", LOCKED)).isEmpty();
    }

    @Test
    void anyOtherDefaultUserGetsOne() {
        String hash = Passwords.hash(Bytes.of("secret"));
        assertThat(rewrite("", "", LOCKED)).contains(hash);
        assertThat(rewrite("", "other", LOCKED)).contains(hash);
        assertThat(rewrite("", "secret", LOCKED + " -get")).contains(hash, "-get");
        assertThat(rewrite(LOCKED + "\n", "", OPEN)).startsWith("default on nopass");
    }

    @Test
    void linesThatAreTrueStayAsTypedAndNewUsersFollow() {
        String typed = "zoe ON >pw allkeys\n" + OPEN + "\n";
        assertThat(rewrite(typed, "secret", LOCKED, "zoe on >pw ~*")).isEqualTo(typed);
        assertThat(rewrite(typed, "secret", "ann", LOCKED, "zoe on >pw ~*")).isEqualTo(typed + "ann off" + NOTHING);
    }

    @Test
    void afterAChangeAllAreWrittenInTheirOldOrderWithNoPassword() {
        assertThat(rewrite("zoe\ngone\nbob\n", "", "ann", "bob on", OPEN, "zoe"))
                .isEqualTo("zoe off" + NOTHING + "bob on" + NOTHING + "ann off" + NOTHING);
        assertThat(rewrite("zoe >hunter2\nbob nonsense\n", "", OPEN, "zoe >hunter2"))
                .startsWith("zoe off")
                .doesNotContain("hunter2", "bob");
    }

    @Test
    void aRewriteBeforeTheUsersAreReadChangesNothing() {
        assertThat(new AccessExtension().settings())
                .filteredOn(setting -> setting.name().equals("user"))
                .extracting(setting -> saved(setting, "ann on\n"))
                .containsExactly("ann on\n");
    }

    private static <T> String saved(Setting<T> setting, String written) {
        return setting.savedText(setting.format().parse(written));
    }

    private static String rewrite(String written, String password, String... userTable) {
        List<User> users = Stream.of(userTable)
                .map(line -> List.of(line.split(" ")))
                .map(words -> READER.apply(READER.newUser(words.get(0)), words.subList(1, words.size())))
                .toList();
        return Format.repeated()
                .print(new ConfigUserLines(Format.repeated().parse(written), READER, password).updatedTo(users));
    }
}
