package io.mortise.rdb;

/**
 * The first byte of a length or a string.
 *
 * <pre>
 * 00llllll             a length of 6 bits
 * 01llllll llllllll    a length of 14 bits
 * 10000000, 10000001   a big-endian length of 4 or 8 bytes follows
 * 110000nn             no length: a string that is a little-endian integer of 1, 2 or 4 bytes
 * 11000011             no length: the compressed length, the plain length and LZF data follow
 * </pre>
 */
final class LengthPrefix {

    static final int LENGTH_14 = 0x40;
    static final int LENGTH_32 = 0x80;
    static final int LENGTH_64 = 0x81;
    static final int INTEGER_8 = 0xC0;
    static final int INTEGER_16 = 0xC1;
    static final int INTEGER_32 = 0xC2;
    static final int COMPRESSED = 0xC3;

    private LengthPrefix() {}
}
