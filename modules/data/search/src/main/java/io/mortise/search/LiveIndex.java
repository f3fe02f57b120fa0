package io.mortise.search;

import io.mortise.api.Server;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Indexing;
import io.mortise.search.index.SearchIndex;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An index that the server keeps up to date, with its synonyms and its open cursors. */
final class LiveIndex {

    private final String name;
    private final SearchIndex contents;
    private final Indexing indexing;
    private final Cursors cursors = new Cursors();
    private volatile Synonyms synonyms = new Synonyms(List.of());

    LiveIndex(String name, Schema schema, Server server) {
        this.name = name;
        this.contents = new SearchIndex(schema, server.isClustered());
        this.indexing = server.index(0, contents);
        // A build that has run out of memory gives that memory back.
        CompletableFuture<Void> unused = indexing.built().exceptionallyAsync(failure -> {
            contents.discard();
            return null;
        });
    }

    String name() {
        return name;
    }

    Schema schema() {
        return contents.schema();
    }

    SearchIndex contents() {
        return contents;
    }

    Cursors cursors() {
        return cursors;
    }

    Synonyms synonyms() {
        return synonyms;
    }

    void setSynonyms(Synonyms replacement) {
        synonyms = replacement;
    }

    boolean isBuilding() {
        return !indexing.built().isDone();
    }

    double progress() {
        return indexing.progress();
    }

    /** The error that has ended the indexing, or null. */
    @Nullable
    String failure() {
        return indexing.built()
                .<@Nullable String>handle((done, failure) -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    boolean lacksMemory = cause instanceof OutOfMemoryError || cause instanceof CommandException;
                    return cause == null
                            ? null
                            : (lacksMemory ? "OOM the Java heap had no room for the index" : "ERR the index has failed")
                                    + ". Drop it and create it again";
                })
                .getNow(null);
    }

    /** Whether the index is complete. Throws if it never will be. */
    boolean isReady() {
        if (isBuilding()) {
            return false;
        }
        String failure = failure();
        if (failure != null) {
            throw new CommandException(failure);
        }
        return true;
    }

    /**
     * Returns true if the index is complete. Otherwise it has the client wait, and its request run again, so the handler must
     * return without a reply. A timeout of 0 means no limit.
     */
    boolean isReadyOrWait(Call call, long timeoutMillis) {
        if (isReady()) {
            return true;
        }
        if (!call.canBlock()) {
            throw notReady();
        }
        CompletableFuture<Boolean> ended = indexing.built().handle((done, failure) -> true);
        call.await(
                timeoutMillis == 0 ? ended : ended.completeOnTimeout(false, timeoutMillis, TimeUnit.MILLISECONDS),
                (again, inTime) -> {
                    if (!inTime) {
                        throw notReady();
                    }
                    again.command().handler().handle(again);
                });
        return false;
    }

    void close() {
        indexing.close();
    }

    CommandException notReady() {
        return new CommandException("LOADING the index " + Text.excerpt(name) + " is not ready: "
                + (int) (100 * progress()) + "% is built");
    }
}
