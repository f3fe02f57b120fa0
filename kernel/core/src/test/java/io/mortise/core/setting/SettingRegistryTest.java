package io.mortise.core.setting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.setting.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingRegistryTest {

    private final Setting<Long> size =
            Setting.of("size", Format.memory(0, Long.MAX_VALUE), "1").alias("old-size");
    private final Setting<String> label = Setting.of("label", Format.text(), "").secret();
    private final Setting<List<String>> save = Setting.of("save", Format.words(), "1 1");
    private final Setting<String> rules =
            Setting.of("rules", new Format<String>(text -> text, text -> text, Format.Shape.LINES), "default");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "size 2kb\nlabel \"é b\"\n",
                "\uFEFFsize 2kb\r\nlabel \"é b\"\r\n",
                "# it's a comment\n\n\t SIZE\t2KB  \nLabel 'é b'",
                "size 5\nold-size \"2048\"\nlabel \"\\xc3\\xa9 b\""
            })
    void readsAFileHoweverItWasTyped(String text) throws Exception {
        configure(text);
        assertThat(size.get()).isEqualTo(2048);
        assertThat(label.get()).isEqualTo("é b");
    }

    @Test
    void theCommandLineWinsAndSomeLinesAddUp() throws Exception {
        configure("size 1k\nrules 1 2\nrules \"\"\nrules 3 4", "--size", "7", "--rules", "5", "6", "--label a");
        assertThat(List.of(size.text(), rules.text(), label.text())).containsExactly("7", "3 4 5 6", "a");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "sise 1|unknown setting 'sise'; did you mean 'size'?",
                "label=hunter2|unknown setting 'label...'; write the name, a plain space, and the value",
                "labelhunter2|unknown setting 'label...'; write the name, a plain space, and the value",
                "lable:hunter2|unknown setting 'lable...'; write the name, a plain space, and the value",
                "label\u00a0hunter2 x|unknown setting 'label...'; write the name, a plain space, and the value",
                "label \"\\xe4\"|the \\x escapes do not spell UTF-8 text",
                "throttle-limit 1|unknown setting 'throttle-limit'; if it is a plug-in's, put 'plugin-setting' before it to start without that",
                "plugin-setting|'plugin-setting' needs a name and a value",
                "plugin-setting size|'size' needs a value",
                "size|'size' needs a value",
                "size 1 2|'size' needs one value, not 2",
                "size 1tb|bad value '1tb' for 'size': argument must be a memory value",
                "label \"open|unbalanced quotes"
            })
    void aBadLineIsNamedWithItsFileAndNumber(String line, String reason) {
        assertThatThrownBy(() -> configure("# first\n" + line))
                .hasMessage(folder.resolve("mortise.conf") + ", line 2: " + reason);
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, 2", "x-UTF-16LE-BOM, 1", "UTF-16, 1", "UTF-16LE, 2", "UTF-16BE, 1"})
    void aSettingInAnotherEncodingIsRefusedButNotAComment(Charset encoding, int line) throws Exception {
        Path file = Files.writeString(folder.resolve("other.conf"), "# café\nlabel pässword\n", encoding);
        assertThatThrownBy(() -> Configuration.read(List.of(file.toString())))
                .hasMessage(
                        file + ", line " + line + ": not UTF-8 text; save the file as UTF-8, not as UTF-16 or Latin-1");
    }

    @Test
    void saveAloneClearsTheRulesAndAValueMayLookLikeAName() throws Exception {
        configure("save 5 5", "--save", "--label", "--it's", "--size", "7");
        assertThat(List.of(save.text(), label.text(), size.text())).containsExactly("", "--it's", "7");
        configure("", "--save", "5", "5", "--SAVE");
        assertThat(save.get()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "--label=hunter2|unknown setting 'label...'; write the name, a plain space, and the value",
                "label=hunter2|expected --name before 'label...'",
                "--rules --label hunter2|'rules' needs a value",
                "--label --sentinel|'label' needs a value",
                "--label p\uFFFDssword|argument 3 is not UTF-8 text, or the locale is not a UTF-8 one"
            })
    void aBadArgumentIsRefusedWithoutShowingAPassword(String arguments, String reason) {
        assertThatThrownBy(() -> configure("", arguments.split(" "))).hasMessage("command line: " + reason);
    }

    @Test
    void aNameThatNoFileCanHaveIsRefused() {
        assertThatThrownBy(() -> Configuration.read(List.of("a\0b")))
                .isInstanceOf(StartupException.class)
                .hasMessageStartingWith("Cannot read the config file");
    }

    @Test
    void anIncludedFileCountsWhereItStandsAndCannotIncludeItself() throws Exception {
        Path extra = Files.writeString(folder.resolve("extra.conf"), "size 5\nlabel inner");
        configure("size 4\ninclude '" + extra + "'\nlabel outer");
        assertThat(List.of(size.text(), label.text())).containsExactly("5", "outer");
        assertThatThrownBy(() -> configure("include '" + folder.resolve("mortise.conf") + "'"))
                .hasMessageContaining("line 1: files include each other");
    }

    @Test
    void everyBadLineIsReportedAtOnce() {
        assertThatThrownBy(() -> configure("sise 1\nlabel \"open\nsize 1\nsize 1tb", "--rules"))
                .message()
                .matches(
                        ".*line 1: unknown .*\n.*line 2: unbalanced quotes\n.*line 4: bad value .*\ncommand line: 'rules' needs a value");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"\"", "''"})
    void quotesAloneEmptyASettingOfSeveralWordsButAreTextInOneOfASingleWord(String quotes) throws Exception {
        configure("save 5 5\nrules 1", "--save", quotes, "--rules", quotes, "--label", quotes);
        assertThat(List.of(save.text(), rules.text(), label.text())).containsExactly("", "", quotes);
    }

    @Test
    void aHyphenAfterANameIsItsValue() throws Exception {
        configure("", "--label", "-");
        assertThat(label.get()).isEqualTo("-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"only-in-dir.conf", "only-in-*.conf"})
    void anIncludeIsFoundInDirAsInRedis(String name) throws Exception {
        Files.writeString(folder.resolve("only-in-dir.conf"), "size 5");
        SettingRegistry registry = configure("dir '" + folder + "'\ninclude " + name + "\n");
        assertThat(size.get()).isEqualTo(5);
        registry.rewrite();
        assertThat(folder.resolve("mortise.conf")).content().doesNotContain("size");
    }

    @Test
    void aChangeIsAllOrNothing() throws Exception {
        List<Long> applied = new ArrayList<>();
        size.onChange(applied::add);
        label.onChange(text -> {
            throw new SettingException("no");
        });
        Map<Setting<?>, String> values = new LinkedHashMap<>();
        values.put(size, "9");
        values.put(label, "new");

        assertThat(configure("size 3").change(values)).isEqualTo(new Settings.Refusal(label, "no"));
        assertThat(applied).containsExactly(9L, 3L);
        assertThat(label.get()).isEmpty();
    }

    private SettingRegistry configure(String text, String... options) throws IOException, StartupException {
        Path file = Files.writeString(folder.resolve("mortise.conf"), text);
        List<String> arguments =
                Stream.concat(Stream.of(file.toString()), Stream.of(options)).toList();
        SettingRegistry registry = new SettingRegistry(new KernelSettings(), Configuration.read(arguments));
        registry.declare(List.of(size, label, rules, save, Setting.of("sentinel", Format.repeated(), "")));
        registry.configure();
        return registry;
    }
}
