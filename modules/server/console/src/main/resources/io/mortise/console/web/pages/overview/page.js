import { compact, micros, percent, size } from '../../text/format.js';
import { timeChart } from '../../ui/chart.js';
import { fill, h } from '../../ui/dom.js';
import { errorNotice } from '../../ui/feedback.js';
import { card } from '../../ui/widgets.js';
import { dataFacts, persistenceFacts, serverFacts } from './status.js';

const CHARTS = [
  { title: 'Requests', format: compact, leastMax: 10, series: [{ key: 'requests', label: 'Per second' }] },
  { title: 'Latency', format: micros, leastMax: 1, series: [{ key: 'latency', label: 'Mean time in a command' }] },
  {
    title: 'Hit rate',
    format: percent,
    leastMax: 1,
    series: [{ key: 'hitRate', label: 'Reads that found their key' }],
  },
  {
    title: 'Memory',
    format: size,
    leastMax: 1 << 20,
    binary: true,
    series: [
      { key: 'data', label: 'Data' },
      { key: 'heap', label: 'Java heap' },
    ],
  },
  {
    title: 'Clients',
    format: compact,
    leastMax: 10,
    series: [
      { key: 'clients', label: 'Connected' },
      { key: 'blocked', label: 'Blocked' },
    ],
  },
  {
    title: 'Network',
    format: (rate) => `${size(rate)}/s`,
    leastMax: 1 << 14,
    binary: true,
    series: [
      { key: 'bytesIn', label: 'In' },
      { key: 'bytesOut', label: 'Out' },
    ],
  },
];

export function overviewPage({ sampler, signal }) {
  const problem = h('div');
  const summary = h('div.grid');
  const charts = CHARTS.map((options) => timeChart(options, signal));
  const chartGrid = h(
    'div.grid',
    { hidden: true },
    charts.map(({ element }) => element),
  );

  sampler.watch(signal, () => {
    const { info, error, samples } = sampler;
    fill(problem, error && errorNotice(error));
    if (info) {
      fill(
        summary,
        card('Server', serverFacts(info)),
        info.redis_mode !== 'sentinel' && [card('Data', dataFacts(info)), card('Persistence', persistenceFacts(info))],
      );
      chartGrid.hidden = false;
      charts.forEach((chart) => chart.update(samples));
    }
  });
  return [problem, summary, chartGrid];
}
