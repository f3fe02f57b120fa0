package net.openhft.chronicle.hash.impl.util.jna;

import io.mortise.engines.paged.files.FreeSpace;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Takes the place of Chronicle Map's class of this name, which allocates a new map's blocks. That one needs a native
 * library, and leaves the file sparse without a word when the library does not load.
 */
public final class PosixFallocate {

    /** Longer than a map's header, which is in the file already. */
    private static final int HEAD_BYTES = 64 << 10;

    private PosixFallocate() {}

    /** The descriptor stays the caller's, so the streams around it are not closed. */
    public static void fallocate(FileDescriptor descriptor, long offset, long length) throws IOException {
        ByteBuffer head = ByteBuffer.allocate((int) Math.min(HEAD_BYTES, length));
        new FileInputStream(descriptor).getChannel().read(head, offset);
        FileChannel file = new FileOutputStream(descriptor).getChannel();
        FreeSpace.allocate(file, offset, offset + length);
        file.write(head.flip(), offset);
    }
}
