package io.mortise.api.engine;

/** Where an engine keeps its data. The kernel decides from this which limits apply, and which thread runs a command. */
public enum Residency {
    /** On the Java heap. The data counts against the heap's limit. */
    HEAP,
    /** In memory outside the Java heap, such as mapped files. A value that is read is copied to the heap. */
    OFF_HEAP,
    /** On disk. A command may have to wait for a read, so it does not run on an I/O thread. */
    DISK
}
