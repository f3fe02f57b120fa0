package io.mortise.core.journal;

import io.mortise.api.bytes.Bytes;

/** The commands in which the journal spells changes. This is the journal's format, not the command table. */
public enum JournalCommand {
    APPEND,
    COPY,
    DEL,
    FLUSHDB,
    HDEL,
    HPEXPIREAT,
    HSET,
    LINSERT,
    LPOP,
    LPUSH,
    LREM,
    LSET,
    LTRIM,
    MODULESTATE_SET,
    MODULEVALUE_DEL,
    MODULEVALUE_DELRANGE,
    MODULEVALUE_SET,
    MODULEVALUE_SETRANGE,
    PERSIST,
    PEXPIREAT,
    RENAME,
    RPOP,
    RPUSH,
    SADD,
    SET,
    SETRANGE,
    SREM,
    SWAPDB,
    XACK,
    XADD,
    XCFGSET,
    XCLAIM,
    XDEL,
    XGROUP,
    XIDMPRECORD,
    XNACK,
    XSETID,
    XTRIM,
    ZADD,
    ZREM,
    ZREMRANGEBYRANK;

    @SuppressWarnings("ImmutableEnumChecker") // Nobody changes the array behind the view.
    final Bytes bytes = Bytes.of(name().replace('_', '.'));
}
