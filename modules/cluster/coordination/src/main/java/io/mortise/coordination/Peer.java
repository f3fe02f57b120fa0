package io.mortise.coordination;

import org.jspecify.annotations.Nullable;

/**
 * Another member, as it presented itself with a message.
 *
 * @param address what it announces, with the address that it was seen at if it announces no host
 * @param group the id of its group, or null if it is in none
 */
public record Peer(String id, Address address, @Nullable String group) {}
