package io.mortise.cli;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.HumanFormat;
import io.mortise.cli.console.RawFormat;
import io.mortise.cli.console.ReplyFormat;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** {@code --scan}: prints the keys that match, one on a line and a page at a time. */
record ScanMode(ByteString pattern, int pageSize, Duration interval, boolean quoted) {
    private static final String START = "0";

    void print(RespClient client, Console console) {
        ReplyFormat format = quoted ? new HumanFormat() : new RawFormat("", "\n");
        forEachPage(client, keys -> keys.forEach(key -> format.print(key, console.out())), console);
    }

    void forEachPage(RespClient client, Consumer<List<Reply>> action, Console console) {
        String cursor = START;
        do {
            Reply page = client.call("SCAN", cursor, "MATCH", pattern, "COUNT", pageSize);
            if (page.isError()) {
                throw new CliException("SCAN error: " + page.text());
            }
            cursor = page.elements().get(0).text();
            action.accept(page.elements().get(1).elements());
            console.flush();
            Console.pause(interval);
        } while (!cursor.equals(START));
    }
}
