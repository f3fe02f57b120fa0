package io.mortise.json.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.RandomJson;
import io.mortise.json.RandomJson.Group;
import io.mortise.json.text.JsonParser;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DocumentPathTest {

    private final Random random = new Random(1);
    private final RandomJson values = new RandomJson(random);

    @Test
    void theDefinitePathOfAValueSelectsIt() {
        for (int round = 0; round < 300; round++) {
            Object value = values.value(300);
            Document document = RandomJson.document(value);
            StringBuilder path = new StringBuilder("$");
            while (value instanceof Group group && !group.values().isEmpty()) {
                int index = random.nextInt(group.values().size());
                path.append('[')
                        .append(
                                group.named()
                                        ? "'" + group.names().get(index).replace("\\", "\\\\") + "'"
                                        : index
                                                - (random.nextBoolean()
                                                        ? group.values().size()
                                                        : 0))
                        .append(']');
                value = group.values().get(index);
                assertThat(select(path.toString(), document)).containsExactly(value);
            }
        }
    }

    @Test
    void descendantsAreEveryValueButTheRootInTheOrderOfTheirParents() {
        for (int round = 0; round < 100; round++) {
            Object value = values.value(300);
            List<Object> expected = new ArrayList<>();
            addDescendants(value, expected);
            Document document = RandomJson.document(value);

            assertThat(select("$..*", document)).isEqualTo(expected);
            assertThat(select("$..[?(@ > 0)]", document))
                    .isEqualTo(expected.stream()
                            .filter(each -> each instanceof Number number && number.doubleValue() > 0)
                            .toList());
        }
    }

    @Test
    void aDamagedPathIsEvaluatedOrRefusedWithItsPosition() {
        Document document = parse("{\"a\":[1,2.5,{\"b\":\"text\",\"c\":[true,null]}],\"n\":2}");
        List<String> paths = List.of(
                "$.a[0,-1]..b",
                "a[1:3:2]['b',\"c\"].*",
                "$..[?(@.b =~ \"^t.{1,3}$\" && (@.c[*] == null || $.n >= -1.5))].c[::1]",
                "$.a[?@ != 'it\\'s'][?(@[?(@ <= true)])]");
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            Bytes path = Bytes.of(paths.get(round % paths.size()));
            for (int damages = 1 + random.nextInt(3); damages > 0 && !path.isEmpty(); damages--) {
                path = values.damage(path, "$@.*[]()?:,'\"\\&|=<>!~-09 {}");
            }
            try {
                DocumentPath.parse(path).select(document).forEach(RandomJson::read);
            } catch (CommandException e) {
                refused++;
                assertThat(e.getMessage()).as("%s", path).containsAnyOf("at position", "UTF-8");
            }
        }
        assertThat(refused).isBetween(5_000, 19_000);
    }

    @Test
    void aPathThatWouldRunForAgesIsRefused() {
        Document deep = parse("[".repeat(127) + "]".repeat(127));

        Document longText = parse("[\"" + "a".repeat(100_000) + "\"]");

        assertThatThrownBy(() -> select("$[?(@ =~ '((a?){900}){6}b')]", longText))
                .hasMessageContaining("too costly");
        assertThat(select("$..*..*", deep)).hasSize(126 * 125 / 2);
        assertThatThrownBy(() -> select("$" + "..[?(@".repeat(8) + "..x" + ")]".repeat(8), deep))
                .hasMessageContaining("too costly");
        assertThatThrownBy(() -> select("$[?" + "(".repeat(100_000), deep)).hasMessageContaining("may nest 16 filters");
    }

    @Test
    void aRegularExpressionIsRefusedIfItsRepetitionsMultiply() {
        Document text = parse("[\"aaaa\"]");

        assertThat(select("$[?(@ =~ '^(a{2}){2}(b{900})?[{]{0,900}(c{900})?$')]", text))
                .containsExactly("aaaa");
        for (String regex : List.of("((a{99}){99}){99}", "(([)]a{99}){99,}){1,99}", "(a{99}(?i){99}(?i){99})")) {
            assertThatThrownBy(() -> select("$[?(@ =~ '" + regex + "')]", text))
                    .as(regex)
                    .hasMessageContaining("repetitions");
        }
    }

    private static void addDescendants(Object value, List<Object> all) {
        if (value instanceof Group group) {
            all.addAll(group.values());
            group.values().forEach(child -> addDescendants(child, all));
        }
    }

    private static Document parse(String text) {
        return JsonParser.parse(Bytes.of(text), Limits.NONE);
    }

    private static List<Object> select(String path, Document document) {
        return DocumentPath.parse(Bytes.of(path)).select(document).stream()
                .map(RandomJson::read)
                .toList();
    }
}
