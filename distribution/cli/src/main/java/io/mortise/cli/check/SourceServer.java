package io.mortise.cli.check;

import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.console.CliException;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A connection to a server that is being checked. Only commands that change no data and no setting are sent on it. */
record SourceServer(RespClient client) {

    /** The server has answered with an error. */
    static final class RefusedException extends CliException {
        private static final long serialVersionUID = 1;

        RefusedException(Object command, Reply error) {
            super("the server refuses " + command + ": " + error.text());
        }
    }

    Reply ask(Object... words) {
        Reply reply = client.call(words);
        if (reply.isError()) {
            throw new RefusedException(words[0], reply);
        }
        return reply;
    }

    InfoFields info(String section) {
        return InfoFields.parse(ask("INFO", section));
    }

    /** Reads a flat array of names and values. */
    static Map<String, Reply> fields(Reply map) {
        Map<String, Reply> fields = new LinkedHashMap<>();
        List<Reply> flat = map.elements();
        for (int index = 0; index + 1 < flat.size(); index += 2) {
            fields.put(flat.get(index).text(), flat.get(index + 1));
        }
        return fields;
    }
}
