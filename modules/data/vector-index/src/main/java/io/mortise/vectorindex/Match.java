package io.mortise.vectorindex;

/** A node that a search has found, with its distance from the query. */
public record Match(int node, float distance) {}
