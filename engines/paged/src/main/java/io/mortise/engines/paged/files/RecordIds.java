package io.mortise.engines.paged.files;

/** Hashes record ids. It needs no seed, since a client cannot choose an id. */
public final class RecordIds {

    private RecordIds() {}

    /** Spreads an id over all 64 bits, by SplitMix64's finalizer. No two ids give the same result. */
    public static long mix(long id) {
        long bits = (id ^ (id >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
