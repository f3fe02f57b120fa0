package io.mortise.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A member on loopback, whose machine appends each command to a text. */
public final class TestMember implements Machine, Network, VoterPlacement {

    public final String id;
    public final Path folder;
    final List<String> received = new CopyOnWriteArrayList<>();
    volatile String text = "";
    String secret = "secret";
    final AtomicInteger refusals = new AtomicInteger();

    /** A command that this member takes to be from a newer version. */
    volatile String unreadable = "none";

    public Address address;
    public Member member;

    public TestMember(String id, Path parent) {
        this.id = id;
        this.folder = parent.resolve(id);
    }

    /** Opens the member with an empty machine, on a new port. */
    public TestMember openElsewhere() throws IOException {
        while (true) {
            // Below the range that the system gives out, so that the port is still free after a restart.
            address = new Address("127.0.0.1", ThreadLocalRandom.current().nextInt(10_000, 12_000));
            try {
                return open();
            } catch (IOException e) {
                if (!(e.getCause() instanceof BindException)) {
                    throw e;
                }
            }
        }
    }

    public TestMember open() throws IOException {
        text = "";
        Address announced = new Address("", address.port());
        member = Member.open(
                new Member.Options(id, folder, address.port(), announced, this, this, Duration.ofMillis(300)),
                this,
                (sender, message) -> {
                    String words = new String(message, UTF_8);
                    if (words.isEmpty()) {
                        throw new IllegalArgumentException("Say something");
                    }
                    received.add(words);
                    return (sender.id() + " said " + words).getBytes(UTF_8);
                });
        return this;
    }

    /** Proposes a command, and returns the text as it was then. */
    public String append(String command) {
        return new String(member.propose(command.getBytes(UTF_8)).join(), UTF_8);
    }

    @Override
    public synchronized byte[] apply(byte[] command) {
        String added = new String(command, UTF_8).strip();
        if (added.equals(unreadable)) {
            refusals.incrementAndGet();
            throw new IllegalArgumentException("it is too new");
        }
        text = text + added;
        return (added.isEmpty() ? "" : text).getBytes(UTF_8);
    }

    @Override
    public byte[] snapshot() {
        return text.getBytes(UTF_8);
    }

    @Override
    public void restore(byte[] snapshot) {
        text = new String(snapshot, UTF_8);
    }

    @Override
    public List<String> bind() {
        return List.of("127.0.0.1");
    }

    @Override
    public String secret() {
        return secret;
    }

    /** The member a1 is in the zone a. */
    @Override
    public String zone() {
        return id.matches(".\\d") ? id.substring(0, 1) : "";
    }
}
