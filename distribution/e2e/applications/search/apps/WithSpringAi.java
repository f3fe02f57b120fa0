package apps;

import static apps.Checks.expect;

import java.util.List;
import java.util.Map;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.redis.RedisVectorStore;
import org.springframework.ai.vectorstore.redis.RedisVectorStore.MetadataField;
import redis.clients.jedis.JedisPooled;

/** Stores, finds and deletes documents through Spring AI's vector store. */
public final class WithSpringAi {

    public static void main(String[] arguments) {
        try (JedisPooled jedis = new JedisPooled("127.0.0.1", Checks.PORT)) {
            RedisVectorStore store = RedisVectorStore.builder(jedis, new Letters())
                    .metadataFields(MetadataField.tag("kind"), MetadataField.numeric("year"))
                    .initializeSchema(true)
                    .build();
            store.afterPropertiesSet();
            store.add(List.of(
                    new Document("1", "banana", Map.of("kind", "fruit", "year", 2020)),
                    new Document("2", "bandana", Map.of("kind", "cloth", "year", 2022)),
                    new Document("3", "kiwi", Map.of("kind", "fruit", "year", 2024))));

            expect(List.of("banana", "bandana"), find(store, "year > 0"));
            expect(List.of("kiwi"), find(store, "kind in ['fruit'] && year >= 2021"));
            store.delete("kind == 'cloth'");
            store.delete(List.of("3"));
            expect(List.of("banana"), find(store, "kind != 'none'"));
        }
        System.out.println("Spring AI: ok");
    }

    private static List<String> find(RedisVectorStore store, String filter) {
        SearchRequest request = SearchRequest.builder().query("ananas").topK(2).filterExpression(filter).build();
        return store.similaritySearch(request).stream().map(Document::getText).toList();
    }

    private static final class Letters implements EmbeddingModel {
        @Override
        public EmbeddingResponse call(EmbeddingRequest request) {
            return new EmbeddingResponse(request.getInstructions().stream()
                    .map(text -> new Embedding(Checks.embed(text), 0))
                    .toList());
        }

        @Override
        public float[] embed(Document document) {
            return Checks.embed(document.getText());
        }
    }
}
