package io.mortise.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AclFileTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user zo\u00eb on ~a (+get ~b)",
                "\uFEFFuser zo\u00eb on ~a (+get ~b)\r\n\r\n",
                "# The staff.\n\n  USER\tzo\u00eb   ON ~a ( +GET ~b )  \n",
                "user zo\u00eb on ~a (+get ~b)\r# The end.\r"
            })
    void aFileIsReadAsPeopleTypeIt(String content) throws IOException {
        assertThat(read(content))
                .extracting(user -> user.line().toString())
                .containsExactly(
                        "user zo\u00eb on sanitize-payload ~a resetchannels -@all (~b resetchannels -@all +get)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ">hunter2",
                "user",
                "user alice >hunter2",
                "user bob hunter2",
                "user bob >my -hunter2",
                "user bob <hunter2",
                "user bob #hunter2",
                "user bob (>hunter2)",
                "user bob (+get >hunter2"
            })
    void aFaultNamesItsLineAndNoPassword(String line) {
        assertThatThrownBy(() -> read("user alice\n" + line))
                .hasMessageContaining("users.acl:2: ")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aSelectorThatWouldNotReadBackIsRefused() {
        RuleParser reader = new RuleParser(rule -> {}, false);
        for (String selector : List.of("(~a) ~b)", "(\"~it's\")", "(\"+select|a b\")")) {
            assertThatThrownBy(() -> reader.apply(User.open(), List.of(selector)))
                    .hasMessage("Syntax error");
        }
    }

    private Collection<User> read(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("users.acl"), content);
        return new AclFile(file).read(new RuleParser(AclFileTest::knowOnlyGet, false));
    }

    private static void knowOnlyGet(String rule) {
        if (!rule.equals("+get")) {
            throw new RuleException(RuleException.Fault.UNKNOWN_COMMAND);
        }
    }
}
