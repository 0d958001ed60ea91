// Speed-ups as bars that grow from 1× on a logarithmic axis, one panel for each series.
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

import { type Figure, geometricMean, times } from './report.ts';

const [AHEAD, BEHIND, MEAN] = ['#2a78c2', '#d9730d', '#1c2733'];
const MEAN_ROW = 'geometric mean';

export function speedUpChart(series: Record<string, Figure[]>): string {
  const bars = Object.entries(series).flatMap(([peer, figures]) =>
    [...figures, { name: MEAN_ROW, value: geometricMean(figures) }].map((bar) => ({ ...bar, peer: `Against ${peer}` })),
  );
  const names = [...new Set(bars.map(({ name }) => name))];
  const values = bars.map(({ value }) => value);
  // Room on the right for the longest bar's label.
  const [low, high] = [Math.min(1, ...values) / 1.15, Math.max(2, ...values) * 2];
  const ticks = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200].filter((tick) => tick >= low && tick <= high);
  const colour = ({ name, value }: Figure) => (name === MEAN_ROW ? MEAN : value >= 1 ? AHEAD : BEHIND);
  const place = { y: 'name', fx: 'peer' };

  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 860,
    height: 80 + 22 * names.length,
    marginLeft: 140,
    marginTop: 32,
    marginBottom: 46,
    x: { type: 'log', domain: [low, high] },
    y: { domain: names, label: null, tickSize: 0 },
    fx: { domain: [...new Set(bars.map(({ peer }) => peer))], label: null },
    marks: [
      Plot.gridX(ticks),
      Plot.axisX(ticks, {
        text: (tick: number) => `${tick}×`,
        label: "The peer's time over Kernlet's: Kernlet is ahead to the right of 1×",
        labelAnchor: 'center',
        labelArrow: 'none',
      }),
      Plot.barX(bars, { ...place, x1: 1, x2: 'value', fill: colour, insetTop: 2, insetBottom: 2 }),
      Plot.ruleX([1]),
      Plot.text(bars, {
        ...place,
        x: ({ value }: Figure) => Math.max(1, value),
        text: ({ value }: Figure) => times(value),
        textAnchor: 'start',
        dx: 5,
      }),
    ],
  });
  // A background of its own keeps it legible on dark pages.
  svg.setAttribute('style', `background: white; color: ${MEAN}; font-size: 13px`);
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${svg.outerHTML}\n`;
}
