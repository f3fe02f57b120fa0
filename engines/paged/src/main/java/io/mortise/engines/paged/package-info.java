/** Every data type, written once over a store that only gets, puts and removes byte records. An engine embeds this
 * library, implements {@link RecordStore} and extends {@link PagedEngine}.
 *
 * <p>The classes form layers, and each layer uses only those before it:
 *
 * <ol>
 *   <li>Records: {@code RecordStore}, and {@code BufferedRecords}, which holds back the writes that find no room.
 *   <li>Page layout: {@code Cell} and {@code BTreeNode}.
 *   <li>Pages: {@code PageCache}, {@code PageManager} and {@code PageSpace}.
 *   <li>Trees: {@code LeafCells}, {@code BTreeEditor}, {@code BTree} and {@code MemberTree}.
 *   <li>Values: {@code PagedValue}, one subclass for each type, and {@code ValueReader}.
 *   <li>Keys: {@code PagedKeyRecord}, the two indexes, {@code PagedEntry} and {@code PagedPartition}.
 *   <li>Stores: {@code StoreManifest}, {@code PagedStore} and {@code PagedEngine}.
 * </ol> */
@NullMarked
package io.mortise.engines.paged;

import org.jspecify.annotations.NullMarked;
