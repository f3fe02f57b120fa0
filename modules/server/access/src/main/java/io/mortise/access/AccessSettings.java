package io.mortise.access;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The settings of access control. */
final class AccessSettings {

    final Setting<String> password = Setting.of("requirepass", Format.text(), "")
            .summary("The default user's password; empty is none.")
            .irreversible() // It replaces any passwords that rules have given that user.
            .secret();

    final Setting<Boolean> protectedMode = Setting.of("protected-mode", Format.yesOrNo(), "yes")
            .summary("Whether a server whose default user needs no password refuses clients from other machines.");

    final Setting<Long> logLength = Setting.of("acllog-max-len", Format.integer(0, Long.MAX_VALUE), "128")
            .summary("The most entries that `ACL LOG` keeps.");

    final Setting<ChannelDefault> channelDefault = Setting.of(
                    "acl-pubsub-default", Format.choice(ChannelDefault.class), "resetchannels")
            .summary("Whether a new user or selector may use every channel, or none.");

    final Setting<String> file = Setting.of("aclfile", Format.text(), "")
            .summary("The file of users, which `ACL LOAD` reads and `ACL SAVE` writes; relative to `dir`.")
            .fixed();

    final Setting<List<List<String>>> users = Setting.of("user", Format.repeated(), "")
            .summary("A user's name and rules, on one line for each user. Not together with `aclfile`.")
            .secret()
            .fixed();

    List<Setting<?>> all() {
        return List.of(password, protectedMode, logLength, channelDefault, file, users);
    }

    /** The settings that {@code CONFIG SET} can change. */
    List<Setting<?>> changeable() {
        return all().stream().filter(setting -> !setting.isFixed()).toList();
    }

    enum ChannelDefault {
        ALLCHANNELS,
        RESETCHANNELS
    }
}
