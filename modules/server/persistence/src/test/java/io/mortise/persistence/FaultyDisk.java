package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Writes real files, and keeps track of what a crash of the machine would leave of them: the bytes and names that have
 * been synced. A hook runs before each write, sync and rename, and may fail it. A failed write gets half way, and what a
 * failed sync should have saved reads as zeros even after a later one.
 */
final class FaultyDisk extends Disk {
    private final Map<Path, Content> names = new HashMap<>();
    private final Map<Path, Content> syncedNames = new HashMap<>();
    private final Set<Path> unsyncedFolders = new HashSet<>();
    private volatile Hook hook = (operation, file) -> {};

    void before(Hook next) {
        hook = next;
    }

    /** The files after a crash, which may or may not have kept the names that were not synced. */
    synchronized Map<Path, Bytes> afterCrash(boolean keepsNames) {
        Map<Path, Bytes> files = new HashMap<>();
        (keepsNames ? names : syncedNames).forEach((file, content) -> {
            if (keepsNames || unsyncedFolders.stream().noneMatch(file::startsWith)) {
                files.put(file, Bytes.wrap(content.synced));
            }
        });
        return files;
    }

    @Override
    synchronized OpenFile open(Path file, long keep) throws IOException {
        hook.before("open", file);
        if (file.endsWith("contents")) {
            addCheckpoints(file.getParent());
        }
        SeekableByteChannel real = super.open(file, keep).channel();
        Content content = names.computeIfAbsent(file, absent -> new Content());
        content.written = Arrays.copyOf(content.written, (int) keep);
        return new OpenFile(new Channel(file, real, content), () -> sync(file, content));
    }

    @Override
    synchronized void rename(Path from, Path to) throws IOException {
        hook.before("rename", to);
        super.rename(from, to);
        names.put(to, names.remove(from));
    }

    @Override
    synchronized void delete(Path file) throws IOException {
        hook.before("delete", file);
        super.delete(file);
        names.remove(file);
    }

    @Override
    synchronized void deleteFolder(Path folder) throws IOException {
        hook.before("delete", folder);
        super.deleteFolder(folder);
        names.keySet().removeIf(name -> name.startsWith(folder));
        syncedNames.keySet().removeIf(name -> name.startsWith(folder));
    }

    @Override
    synchronized void createFolder(Path folder) throws IOException {
        hook.before("create", folder);
        super.createFolder(folder);
        unsyncedFolders.add(folder);
    }

    @Override
    synchronized void syncFolder(Path folder) throws IOException {
        hook.before("sync", folder);
        unsyncedFolders.removeIf(inner -> inner.getParent().equals(folder));
        syncedNames.keySet().removeIf(file -> file.getParent().equals(folder));
        names.forEach((file, content) -> {
            if (file.getParent().equals(folder)) {
                syncedNames.put(file, content);
            }
        });
    }

    /** The engines write and sync their checkpoints themselves, and have done so when the list of them is written. */
    private void addCheckpoints(Path folder) throws IOException {
        Node.files(folder).forEach((file, bytes) -> {
            Content content = new Content();
            content.synced = bytes.toArray();
            names.put(folder.resolve(file), content);
            syncedNames.put(folder.resolve(file), content);
        });
    }

    private synchronized void sync(Path file, Content content) throws IOException {
        try {
            hook.before("sync", file);
        } catch (IOException e) {
            Arrays.fill(
                    content.written,
                    Math.min(content.synced.length, content.written.length),
                    content.written.length,
                    (byte) 0);
            throw e;
        }
        content.synced = content.written.clone();
    }

    interface Hook {
        void before(String operation, Path file) throws IOException;
    }

    private static final class Content {
        byte[] written = {};
        byte[] synced = {};
    }

    private final class Channel implements SeekableByteChannel {
        private final Path file;
        private final SeekableByteChannel real;
        private final Content content;

        Channel(Path file, SeekableByteChannel real, Content content) {
            this.file = file;
            this.real = real;
            this.content = content;
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            synchronized (FaultyDisk.this) {
                try {
                    hook.before("write", file);
                } catch (IOException e) {
                    put(bytes, bytes.remaining() / 2);
                    throw e;
                }
                return put(bytes, bytes.remaining());
            }
        }

        private int put(ByteBuffer bytes, int count) throws IOException {
            int position = (int) real.position();
            content.written = Arrays.copyOf(content.written, Math.max(content.written.length, position + count));
            bytes.get(content.written, position, count);
            return real.write(ByteBuffer.wrap(content.written, position, count));
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            return real.read(target);
        }

        @Override
        public long position() throws IOException {
            return real.position();
        }

        @Override
        public SeekableByteChannel position(long position) throws IOException {
            real.position(position);
            return this;
        }

        @Override
        public long size() throws IOException {
            return real.size();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new UnsupportedOperationException("Files are cut only as they are opened");
        }

        @Override
        public boolean isOpen() {
            return real.isOpen();
        }

        @Override
        public void close() throws IOException {
            real.close();
        }
    }
}
