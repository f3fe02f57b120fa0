import { clock } from '../text/format.js';
import uPlot from '../vendor/uPlot.esm.js';
import { h } from './dom.js';
import { themeColor } from './theme.js';

const HEIGHT = 170;
const LEAST_SECONDS = 60;
const FONT = '11px Inter, system-ui, sans-serif';
const POWERS_OF_TWO = Array.from({ length: 50 }, (_, exponent) => 2 ** exponent);
const ROUND_NUMBERS = Array.from({ length: 14 }, (_, exponent) =>
  [1, 2, 5].map((digit) => digit * 10 ** (exponent - 1)),
).flat();

function axis(options) {
  return {
    font: FONT,
    stroke: () => themeColor('muted'),
    grid: { stroke: () => themeColor('grid'), width: 1 },
    ticks: { show: false },
    ...options,
  };
}

function line(color, isFilled) {
  return {
    stroke: () => themeColor(color),
    fill: isFilled ? () => themeColor('series-area') : undefined,
    width: 1.75,
    points: { show: false },
  };
}

/**
 * A line chart of samples over time. Its legend shows the latest values, or those under the pointer.
 *
 * Each of the `series` has a `label`, and the `key` of its value in a sample. `format` shows a value, and `leastMax` is
 * the lowest top of the axis. With `binary`, the axis has round numbers of KB and MB.
 */
export function timeChart({ title, series, format, leastMax, binary = false }, signal) {
  const values = series.map(() => h('strong', '–'));
  const legend = series.map(({ label }, index) => h(`span.legend.series-${index}`, label, ' ', values[index]));
  const canvas = h('div.plot', { role: 'img', 'aria-label': `${title} over time` });
  const steps = binary ? POWERS_OF_TWO : ROUND_NUMBERS;
  const columns = ['time', ...series.map(({ key }) => key)];
  const plot = new uPlot(
    {
      width: 300,
      height: HEIGHT,
      padding: [10, 24, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { range: (_, min, max) => [Math.min(min, max - LEAST_SECONDS), max] },
        y: { range: (_, min, max) => [0, Math.max(leastMax, max > leastMax ? 1.1 * max : 0)] },
      },
      series: [{}, ...series.map((_, index) => line(`series-${index}`, index === 0))],
      axes: [
        axis({ size: 26, space: 90, grid: { show: false }, values: (_, times) => times.map(clock) }),
        axis({ size: 72, space: 22, incrs: steps, values: (_, ticks) => ticks.map((tick) => format(tick)) }),
      ],
      hooks: { setCursor: [showValues], setData: [showValues] },
    },
    columns.map(() => []),
    canvas,
  );

  function showValues({ cursor, data }) {
    values.forEach((element, index) => {
      const value = data[index + 1].at(cursor.idx ?? -1) ?? null;
      element.textContent = value === null ? '–' : format(value);
    });
  }

  const resizer = new ResizeObserver(() => plot.setSize({ width: canvas.clientWidth, height: HEIGHT }));
  resizer.observe(canvas);
  signal.addEventListener('abort', () => {
    resizer.disconnect();
    plot.destroy();
  });
  return {
    element: h('section.card.chart', { 'aria-label': title }, h('h2', title), h('div.legends', legend), canvas),
    update: (samples) => plot.setData(columns.map((key) => samples.map((sample) => sample[key]))),
  };
}
