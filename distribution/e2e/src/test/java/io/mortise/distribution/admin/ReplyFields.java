package io.mortise.distribution.admin;

import io.mortise.client.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A reply of names and values in turn. */
record ReplyFields(Map<String, Reply> byName) {

    static ReplyFields of(Reply reply) {
        Map<String, Reply> byName = new LinkedHashMap<>();
        List<Reply> elements = reply.elements();
        for (int index = 0; index < elements.size(); index += 2) {
            byName.put(elements.get(index).text(), elements.get(index + 1));
        }
        return new ReplyFields(byName);
    }

    /** The field's text, which is empty if there is no such field. */
    String text(String name) {
        return byName.containsKey(name) ? byName.get(name).text() : "";
    }

    /** The field's elements, which are none if there is no such field. */
    List<Reply> elements(String name) {
        return byName.containsKey(name) ? byName.get(name).elements() : List.of();
    }
}
