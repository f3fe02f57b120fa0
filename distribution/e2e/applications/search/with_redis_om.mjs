// Saves and searches entities through redis-om, as JSON and as hashes.
import assert from 'node:assert/strict';
import { createClient } from 'redis';
import { Repository, Schema } from 'redis-om';

const redis = await createClient({ url: `redis://127.0.0.1:${process.env.PORT}` }).connect();
for (const dataStructure of ['JSON', 'HASH']) {
  const fields = {
    title: { type: 'text' },
    genres: { type: 'string[]' },
    year: { type: 'number', sortable: true },
    live: { type: 'boolean' },
    place: { type: 'point' },
  };
  const albums = new Repository(new Schema(`album${dataStructure}`, fields, { dataStructure }), redis);
  await albums.createIndex();
  await albums.save({ title: 'Quiet Rivers', genres: ['folk'], year: 1999, live: true, place: { longitude: 2, latitude: 48 } });
  await albums.save({ title: 'Loud River Songs', genres: ['hard rock', 'folk'], year: 2005, live: false });
  const years = async (search) => (await search.sortDescending('year').return.all()).map((album) => album.year);

  assert.deepEqual(await years(albums.search().where('title').matches('river')), [2005, 1999]);
  assert.deepEqual(await years(albums.search().where('title').matchesExactly('river songs')), [2005]);
  assert.deepEqual(await years(albums.search().where('title').matches('quiat', { fuzzyMatching: true })), [1999]);
  assert.deepEqual(await years(albums.search().where('genres').contains('hard rock').or('live').true()), [2005, 1999]);
  assert.deepEqual(await years(albums.search().where('year').not.gt(2000).and('genres').contains('folk')), [1999]);
  assert.deepEqual(await years(albums.search().where('place').inRadius((circle) => circle.origin(2, 48.1).radius(20).km)), [1999]);
  await albums.dropIndex();
  await albums.dropIndex();
}
await redis.quit();
console.log('redis-om for Node: ok');
