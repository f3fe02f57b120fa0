package io.mortise.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxParserTest {

    /** In the trees, {@code ?} is optional, {@code +} repeats the value and {@code ++} the token too. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            '';                                  ''
            key value at:unix-time to:key;       key string unix-time key
            key...;                              key+
            [NX | XX] [CH];                      oneof(NX=pure-token XX=pure-token)? CH=pure-token?
            <score:double member>...;            block(double string)+
            [EX seconds:integer | KEEPTTL];      oneof(EX=integer KEEPTTL=pure-token)?
            [LIMIT offset:integer count];        LIMIT=block(integer string)?
            [WEIGHTS weight:double...];          WEIGHTS=double+?
            [GET pattern:pattern]...;            GET=pattern++?
            [AGGREGATE <SUM | MIN>];             AGGREGATE=oneof(SUM=pure-token MIN=pure-token)?
            FIELDS count:integer field...;       FIELDS=integer string+
            [count:integer [WITHVALUES]];        block(integer WITHVALUES=pure-token?)?
            [FULL [COUNT count]];                block(FULL=pure-token COUNT=string?)?
            <* | id>;                            oneof(*=pure-token string)
            <BY weight...>...;                   block(BY=string+)+
            """)
    void buildsTheTreeThatRedisWould(String syntax, String tree) {
        assertThat(outline(SyntaxParser.parse(syntax))).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            [a;        ']' is missing
            <a];       '>' is missing
            a];        ']' is out of place
            a | b;     '|' is out of place
            ... a;     '...' is out of place
            a..;       '..' is out of place
            [a |];     a group or a choice is empty
            a:block;   'block' is not a type
            """)
    void namesTheFaultInAMalformedSyntax(String syntax, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SyntaxParser.parse(syntax))
                .withMessage(message);
    }

    @Test
    void docsLeaveOutTheArgumentsOfASyntaxThatCannotBeRead() {
        Command endless = Family.SERVER
                .command("ENDLESS", "[".repeat(100_000))
                .summary("Has a malformed syntax.")
                .arity(1)
                .handler(call -> call.reply().ok());

        assertThat(CommandDocs.arguments(endless)).isEmpty();
    }

    private static String outline(List<SyntaxNode> arguments) {
        return arguments.stream().map(SyntaxParserTest::outline).collect(joining(" "));
    }

    private static String outline(SyntaxNode argument) {
        return (argument.hasToken() ? argument.token() + "=" : "")
                + argument.kind().redisName()
                + (argument.parts().isEmpty() ? "" : "(" + outline(argument.parts()) + ")")
                + "+".repeat(argument.repeat().ordinal())
                + (argument.optional() ? "?" : "");
    }
}
