package io.mortise.rdb;

/** Hand-built records in the encodings that no current server writes, and what each holds. */
enum Sample {
    INTEGERS("00 c0ff c1 0080  00 0161 c2 ffffff7f", "string:-1 -32768 string:a 2147483647"),
    COMPRESSED("00 0161 c3 05 0a 00 78 e0 00 00", "string:a xxxxxxxxxx"),
    WIDE_LENGTHS("00 80 00000001 61 81 0000000000000001 62", "string:a b"),
    EXPIRY_IN_SECONDS("fe03 fd 02000000 f805 f907 00 0161 0162  00 0163 0164", "db3 string:a@2000 b string:c d"),
    EXPIRY_BEFORE_1970("fc fdffffffffffffff 00 0161 0162", "string:a@0 b"),
    SLOT_SIZES("f4 05 01 00 fb 01 00 00 0161 0162", "string:a b"),
    LIBRARY("f5 0e 23216c7561206e616d653d6d790a", "library:my"),
    LINKED_LIST("01 0161 02 0178 c007", "list:a x 7"),
    TEXT_SCORES("03 0161 03 0178 03312e35 0179 fe 017a ff", "zset:a x=1.5 y=Infinity z=-Infinity"),
    ZIPMAP("09 0161 11 02 0166 01 02 76 0000 fe01000000 67 00 00 ff", "hash:a f=v g="),
    INTSET("0b 0161 0c 02000000 02000000 feff 0500", "set:a -2 5"),
    ZIPLIST(
            "0a 0161 30 30000000 00000000 0700 00 0178 fe03000000 f1 06 fe80 03 c00001 04 f0ffffff 05 d000000001"
                    + " 06 e00000000001000000 ff",
            "list:a x 0 -128 256 -1 16777216 4294967296"),
    SORTED_SET_ZIPLIST("0c 0161 10 10000000 0d000000 0200 00 0178 03 f3 ff", "zset:a x=2.0"),
    HASH_ZIPLIST("0d 0161 10 10000000 0d000000 ffff 00 0178 03 fd ff", "hash:a x=12"),
    QUICKLIST("0e 0161 02 0d 0d000000 0a000000 0100 00f2 ff 0d 0d000000 0a000000 0100 00f3 ff", "list:a 1 2"),
    PLAIN_NODE("12 0161 02 01 0178 02 0f 0f000000 0200 dfff02 f2000080 04 ff", "list:a x -1 -8388608"),
    PRERELEASE_FIELD_EXPIRY("16 0161 02 09 0166 0176 00 0167 0177", "hash:a f=v@9 g=w"),
    PRERELEASE_PACKED_FIELD_EXPIRY("17 0161 0f 0f000000 0300 816602 817602 0901 ff", "hash:a f=v@9"),
    OVERFLOWED_STREAM_COUNTS(
            "13 0161 00 00 0600 0000 0000 818000000000000000 01 0167 0600 818000000000000000"
                    + " 01 0000000000000006 0000000000000000 0100000000000000 818000000000000000"
                    + " 01 0163 0100000000000000 01 0000000000000006 0000000000000000",
            "stream:a last=6-0 added=M group:g read=M 6-0>c*M".replace("M", Long.toString(Long.MAX_VALUE))),
    MISCOUNTED_FIRST_STREAM(
            "0f 0161 01 10 0000000000000005 0000000000000000"
                    + " 28 28000000 0f00 0101 0101 0101 816602 0001 0301 0001 0001 817602 0401 0201 0101 0001 817702 0401 ff"
                    + " 03 06 00 01 0167 06 00 01 0000000000000006 0000000000000000 0100000000000000 03"
                    + " 01 0163 0100000000000000 01 0000000000000006 0000000000000000",
            "stream:a 6-0=[f, w] last=6-0 added=3 group:g read=3 6-0>c*3");

    final String records;
    final String content;

    Sample(String records, String content) {
        this.records = records;
        this.content = content;
    }

    byte[] rdb() {
        return Transcript.rdb("REDIS0012", records);
    }
}
