import { activityPage } from '../pages/activity.js';
import { bundlesPage } from '../pages/bundles.js';
import { clusterPage } from '../pages/cluster/page.js';
import { commandsPage } from '../pages/commands/page.js';
import { enginesPage } from '../pages/engines.js';
import { keysPage } from '../pages/keys/page.js';
import { overviewPage } from '../pages/overview/page.js';
import { Sampler } from '../pages/overview/sampler.js';
import { roleOf } from '../pages/overview/status.js';
import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { toggleTheme } from '../ui/theme.js';
import { badge, button } from '../ui/widgets.js';

/**
 * A page's `render` gets the `session`, a shared `client`, the `sampler`, and a `signal` that is aborted when the user
 * leaves the page. An address names a page and nothing more, so a link on another site cannot start an action.
 */
const PAGES = [
  { id: 'overview', title: 'Overview', render: overviewPage },
  { id: 'keys', title: 'Keys', render: keysPage, needsData: true },
  { id: 'commands', title: 'Commands', render: commandsPage },
  { id: 'bundles', title: 'Bundles', render: bundlesPage, needsData: true },
  { id: 'engines', title: 'Engines', render: enginesPage, needsData: true },
  { id: 'cluster', title: 'Cluster', render: clusterPage },
  { id: 'activity', title: 'Activity', render: activityPage },
];

/** Shows the pages until the user signs out or the server refuses the login. Then returns `{ error }`. */
export async function runShell(root, session) {
  const lifetime = new AbortController();
  const { promise: ending, resolve: end } = Promise.withResolvers();
  const client = session.client(lifetime.signal);
  const sampler = new Sampler(session.client(lifetime.signal), lifetime.signal);
  const pages = PAGES.filter((page) => !page.needsData || session.mode !== 'sentinel');
  const links = pages.map((page) => h('a', { href: `#${page.id}` }, icon(page.id), h('span', page.title)));
  const heading = h('h1', { tabindex: -1 });
  const status = h('div.server-status');
  const content = h('div.page');
  let visit = new AbortController();

  function showPage() {
    const page = pages.find(({ id }) => location.hash === `#${id}`) ?? pages[0];
    visit.abort();
    visit = new AbortController();
    links.forEach((link, index) => (link.ariaCurrent = pages[index] === page ? 'page' : null));
    document.title = `${page.title} · Mortise`;
    heading.textContent = page.title;
    heading.focus();
    fill(content, page.render({ session, client, sampler, signal: visit.signal }));
    content.querySelector('[data-initial-focus]')?.focus();
  }

  fill(
    root,
    h(
      'div.shell',
      button('Skip to the page', () => heading.focus(), 'skip'),
      sidebar(links, session, () => end({})),
      h('main', h('header.page-header', heading, status), content),
    ),
  );
  session.onRefused = (error) => end({ error });
  sampler.watch(lifetime.signal, () => fill(status, serverStatus(sampler)));
  addEventListener('hashchange', showPage, { signal: lifetime.signal });
  showPage();

  await ending;
  visit.abort();
  lifetime.abort();
  return ending;
}

function sidebar(links, session, signOut) {
  return h(
    'aside.sidebar',
    h('div.brand', h('img', { src: 'logo.svg', alt: '', width: 28, height: 28 }), h('span', 'Mortise')),
    h('nav', { 'aria-label': 'Pages' }, links),
    h(
      'footer',
      button([icon('theme'), h('span', 'Switch theme')], toggleTheme, 'quiet'),
      button([icon('user'), h('span', 'Sign out ', h('b', session.user))], signOut, 'quiet'),
    ),
  );
}

function serverStatus({ info, error }) {
  if (error?.code === 'NOPERM') {
    return null;
  }
  if (error) {
    return badge(error.code ? 'Busy' : 'Disconnected', error.code ? 'warn' : 'bad');
  }
  return [
    info && h('span.muted', `${location.hostname}:${info.tcp_port}`),
    info && badge(roleOf(info), 'accent'),
    badge('Connected', 'good'),
  ];
}
