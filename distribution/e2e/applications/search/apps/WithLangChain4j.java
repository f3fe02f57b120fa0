package apps;

import static apps.Checks.expect;
import static dev.langchain4j.store.embedding.filter.MetadataFilterBuilder.metadataKey;

import dev.langchain4j.community.store.embedding.redis.RedisEmbeddingStore;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.filter.Filter;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.JedisPooled;
import redis.clients.jedis.search.schemafields.NumericField;

/** Stores, finds and deletes segments through LangChain4j's embedding store. */
public final class WithLangChain4j {

    public static void main(String[] arguments) {
        JedisPooled jedis = new JedisPooled("127.0.0.1", Checks.PORT);
        RedisEmbeddingStore store = RedisEmbeddingStore.builder()
                .unifiedJedis(jedis)
                .prefix("segment:")
                .dimension(26)
                .metadataConfig(Map.of("size", NumericField.of("$.size").as("size")))
                .build();
        for (String text : List.of("banana", "bandana", "kiwi")) {
            store.add(Embedding.from(Checks.embed(text)), TextSegment.from(text, new Metadata().put("size", text.length())));
        }

        expect(List.of("banana", "bandana"), find(store, null));
        expect(List.of("banana", "kiwi"), find(store, metadataKey("size").isLessThan(7)));
        store.removeAll(metadataKey("size").isEqualTo(6));
        expect(List.of("bandana", "kiwi"), find(store, null));
        jedis.close();
        System.out.println("LangChain4j: ok");
    }

    private static List<String> find(RedisEmbeddingStore store, Filter filter) {
        EmbeddingSearchRequest request = EmbeddingSearchRequest.builder()
                .queryEmbedding(Embedding.from(Checks.embed("ananas")))
                .maxResults(2)
                .filter(filter)
                .build();
        return store.search(request).matches().stream().map(match -> match.embedded().text()).toList();
    }
}
