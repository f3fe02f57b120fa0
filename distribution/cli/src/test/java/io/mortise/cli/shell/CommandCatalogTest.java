package io.mortise.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class CommandCatalogTest {
    private static final Reply OPTIONAL = list("optional");
    private static final Reply KEY = list("name", "key", "type", "key");
    private static final Reply CONDITION =
            list("type", "oneof", "flags", OPTIONAL, "arguments", list(keyword("NX"), keyword("XX")));
    private static final Reply EXPIRY = list("name", "seconds", "type", "integer", "token", "EX", "flags", OPTIONAL);
    private static final Reply PAIRS = list(
            "type",
            "block",
            "flags",
            list("multiple"),
            "arguments",
            list(KEY, list("name", "value", "type", "string")));
    private static final Reply SOURCES = list("name", "key", "type", "key", "token", "FROM", "flags", list("multiple"));

    private final CommandCatalog catalog = new CommandCatalog(list(
                    "put", list("group", "mine", "arguments", list(KEY, CONDITION, EXPIRY, PAIRS)),
                    "box",
                            list(
                                    "group",
                                    "mine",
                                    "subcommands",
                                    list("box|fill", list("group", "mine", "arguments", list(EXPIRY, SOURCES)))))
            .elements());

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            put               ; key [NX|XX] [EX seconds] key value [key value ...]
            PUT nx            ; [NX|XX] [EX seconds] key value [key value ...]
            put k ex          ; seconds [NX|XX] key value [key value ...]
            put k ex 1 xx     ; key value [key value ...]
            put k a           ; value [key value ...]
            put k a nx b      ; value [key value ...]
            box fill          ; [EX seconds] FROM key [key ...]
            box fill from a b ; [key ...]
            box fill nonsense ; ''
            unknown           ; ''
            """)
    void theHintIsWhatIsLeftToType(String typed, String hint) {
        assertThat(catalog.hint(List.of(typed.split(" ")))).isEqualTo(hint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ''       ; box put clear connect exit help quit
            BOX      ; fill
            box fill ; EX FROM
            put      ; ''
            put k    ; NX XX EX
            put k nx ; EX
            help     ; box put @mine
            """)
    void completionOffersWhatMayComeNext(String typed, String offers) {
        List<String> words = typed.isEmpty() ? List.of() : List.of(typed.split(" "));

        assertThat(String.join(" ", catalog.completions(words).toList())).isEqualTo(offers);
    }

    private static Reply keyword(String token) {
        return list("type", "pure-token", "token", token);
    }

    private static Reply list(Object... elements) {
        return new Reply.Aggregate(
                Reply.Aggregate.Kind.ARRAY,
                Stream.of(elements)
                        .map(each -> each instanceof Reply reply
                                ? reply
                                : new Reply.Scalar(Reply.Scalar.Kind.BULK, ByteString.of(each.toString())))
                        .toList());
    }
}
