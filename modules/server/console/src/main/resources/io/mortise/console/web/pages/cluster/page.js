import { fill, h } from '../../ui/dom.js';
import { errorNotice } from '../../ui/feedback.js';
import { poll } from '../../ui/poll.js';
import { replicationView } from './replication.js';
import { sentinelView } from './sentinel.js';
import { shardsView } from './shards.js';

/** Each view takes a client, and returns a function that reads the server and renders it. */
const VIEWS = { standalone: replicationView, cluster: shardsView, sentinel: sentinelView };

export function clusterPage({ client, session, signal }) {
  const page = h('div.stack');
  const render = VIEWS[session.mode](client);
  poll(
    signal,
    2000,
    async () => fill(page, await render()),
    (error) => fill(page, errorNotice(error)),
  );
  return page;
}
