package io.mortise.cli.cluster;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the subcommands. {@link ClusterTool} has their descriptions. */
public final class ClusterOptions {
    @Option(names = "--cluster-yes")
    boolean yes;

    @Option(names = "--cluster-replicas")
    int replicas;

    @Option(names = {"--cluster-slave", "--cluster-replica"})
    boolean asReplica;

    @Option(names = {"--cluster-master-id", "--cluster-primary-id"})
    @Nullable
    String primaryId;

    @Option(names = "--cluster-from")
    @Nullable
    String from;

    @Option(names = "--cluster-to")
    @Nullable
    String to;

    @Option(names = "--cluster-slots")
    @Nullable
    Integer slots;

    @Option(names = "--cluster-timeout")
    int timeoutMillis = 60_000;

    @Option(names = "--cluster-pipeline")
    int keysAtOnce = 10;

    @Option(names = "--cluster-replace")
    boolean replace;

    @Option(names = "--cluster-weight", arity = "1..*")
    List<String> weights = new ArrayList<>();

    @Option(names = "--cluster-use-empty-masters")
    boolean useEmptyPrimaries;

    @Option(names = "--cluster-threshold")
    double thresholdPercent = 2;

    @Option(names = "--cluster-simulate")
    boolean simulate;

    @Option(names = "--cluster-search-multiple-owners")
    boolean searchMultipleOwners;

    @Option(names = "--cluster-fix-with-unreachable-masters")
    boolean fixWithUnreachablePrimaries;

    @Option(names = "--cluster-only-masters")
    boolean onlyPrimaries;

    @Option(names = "--cluster-only-replicas")
    boolean onlyReplicas;

    @Option(names = "--cluster-pause")
    int pauseMillis = 2000;

    @Option(names = "--cluster-follow-only")
    boolean followOnly;

    @Option(names = "--cluster-shutdown")
    boolean shutdown;

    @Option(names = "--cluster-abort")
    boolean abort;
}
