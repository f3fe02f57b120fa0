package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;

/**
 * Holds a graph's nodes, which are numbered from 0 without gaps. A node has an encoded vector, and a list of linked nodes
 * for each of its levels. {@link MapGraphStore} keeps them in a key's value.
 */
public interface GraphStore {

    /** The number of nodes. */
    int size();

    /** The node's vector. It may be a view that is valid only until the store changes. */
    Bytes vector(int node);

    /** Sets a node's vector, which must not be a view of this store. The number {@link #size()} adds a node. */
    void setVector(int node, Bytes encoded);

    /** The node's links for each of its levels, from level 0 up. The caller may change the outer array. */
    int[][] links(int node);

    /** The node's links at one of its levels. The caller must not change them. */
    default int[] links(int node, int level) {
        return links(node)[level];
    }

    /** Sets the node's links, and with them its number of levels. */
    void setLinks(int node, int[][] links);

    /** Removes the node with the highest number. */
    void removeLast();

    /** The node at which searches start. It has the most levels. */
    int entry();

    /** Sets {@link #entry()}. */
    void setEntry(int node);
}
