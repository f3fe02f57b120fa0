package io.mortise.lua.runtime;

/** A value of the host that has nothing but its identity. The address is what {@code tostring} shows of it. */
public record Userdata(String address) {}
