package io.mortise.distribution.fault;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Nodes on loopback, and the network between them. A partition cuts only what nodes send to public ports. */
public final class Testbed implements AutoCloseable {

    /** With their bus ports, these are below the range from which Linux gives out ports. */
    private static final int FIRST_PORT = 12_000;

    /**
     * A port looks free until its node has started. So none is given out twice, and the JVMs in which test classes run side
     * by side each draw from a range of their own.
     */
    private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

    private static final int PORTS_PER_FORK = ProxiedNode.BUS_OFFSET / 4;

    private final Path folder;
    private final List<ProxiedNode> nodes = new CopyOnWriteArrayList<>();
    private final List<Proxy> proxies = new CopyOnWriteArrayList<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Thread killOnExit = new Thread(() -> nodes.forEach(ProxiedNode::kill));
    private Set<ProxiedNode> isolated = Set.of();

    /** @param folder gets a folder for each node, with its log */
    public Testbed(Path folder) {
        assumeTrue(Files.exists(Path.of("/proc/net/tcp")), "This test needs Linux");
        this.folder = folder;
        Runtime.getRuntime().addShutdownHook(killOnExit);
    }

    /** How many faults a test is to bring about: {@code -Drounds}, or its own default. */
    public static int rounds(int usual) {
        return Integer.getInteger("rounds", usual);
    }

    /** Adds a node, which is yet to be configured and started. */
    public ProxiedNode add(String name, Product product) {
        ProxiedNode node = new ProxiedNode(name, product, folder.resolve(name), freePort(), freePort());
        try {
            for (int offset : List.of(0, ProxiedNode.BUS_OFFSET)) {
                proxies.add(new Proxy(this, node, node.publicPort() + offset, node.port() + offset));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        nodes.add(node);
        return node;
    }

    /** Like {@link #add}. Unless the node is Redis, it serves {@code /ready}. */
    public ProxiedNode addWithProbes(String name, Product product) {
        ProxiedNode node = add(name, product);
        if (product != Product.REDIS) {
            node.serveProbesOn(freePort());
        }
        return node;
    }

    /** Adds a Mortise node on a given port, with no proxies. It fails if another program has the port or its bus port. */
    public ProxiedNode addOnPort(String name, int port) {
        if (!isFree(port) || !isFree(port + ProxiedNode.BUS_OFFSET)) {
            throw new IllegalStateException(
                    "This test needs the ports " + port + " and " + (port + ProxiedNode.BUS_OFFSET));
        }
        ProxiedNode node = new ProxiedNode(name, Product.MORTISE, folder.resolve(name), port, port);
        nodes.add(node);
        return node;
    }

    /** Starts the nodes side by side, and waits for all. */
    public static void start(Collection<ProxiedNode> some) {
        some.forEach(ProxiedNode::launch);
        some.forEach(ProxiedNode::awaitReady);
    }

    private int freePort() {
        while (true) {
            int port = FIRST_PORT
                    + Integer.getInteger("mortise.fork", 0) % 4 * PORTS_PER_FORK
                    + ThreadLocalRandom.current().nextInt(PORTS_PER_FORK);
            if (TAKEN.add(port) && isFree(port) && isFree(port + ProxiedNode.BUS_OFFSET)) {
                return port;
            }
        }
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException inUse) {
            return false;
        }
    }

    public List<ProxiedNode> nodes() {
        return List.copyOf(nodes);
    }

    /** The node with that port, public or its own. */
    public ProxiedNode at(int port) {
        return nodes.stream()
                .filter(node -> node.publicPort() == port || node.port() == port)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No node has port " + port));
    }

    /** Cuts these nodes off from the others, in place of any earlier partition. Clients still reach every node. */
    public synchronized void isolate(Collection<ProxiedNode> side) {
        isolated = Set.copyOf(side);
        notifyAll();
    }

    public void heal() {
        isolate(Set.of());
    }

    /** Waits while a partition lies between the two, and tells whether one did. */
    synchronized boolean awaitPath(@Nullable ProxiedNode source, ProxiedNode target) throws InterruptedException {
        boolean waited = false;
        while (source != null && isolated.contains(source) != isolated.contains(target)) {
            waited = true;
            wait();
        }
        return waited;
    }

    ExecutorService threads() {
        return threads;
    }

    @Override
    public void close() throws IOException {
        Runtime.getRuntime().removeShutdownHook(killOnExit);
        nodes.forEach(ProxiedNode::kill);
        heal();
        for (Proxy proxy : proxies) {
            proxy.close();
        }
        threads.shutdown();
    }
}
