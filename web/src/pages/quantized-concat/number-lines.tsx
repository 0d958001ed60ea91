import { arrow, line, link, ruleY, text } from '@observablehq/plot';
import { formatNumber } from '../../data/format';
import { Card, Facts } from '../../ui/layout';
import { INK, Plot } from '../../ui/plot';
import type { Fate, Joined } from './compute';
import { INPUTS, levelOf, LEVELS, rangesOf, type ConcatSettings } from './settings';

const INKS = [INK.main, INK.second] as const;
const LEGEND = { first: INKS[0], second: INKS[1] };
/** The height of each input's line. The output's is 0. */
const HEIGHTS = [1, -1] as const;
const SIDES = [0, 1] as const;

function perInput(name: string, { fates }: Joined, figure: (fates: readonly Fate[]) => string | number) {
  return Object.fromEntries(SIDES.map((input) => [`${name}, ${INPUTS[input]}`, figure(fates[input])]));
}

interface NumberLinesProps {
  settings: ConcatSettings;
  result: Joined;
  selected: number;
}

export function NumberLinesCard({ settings, result, selected }: NumberLinesProps) {
  const { mins, maxes } = rangesOf(settings);
  const lines = [
    { name: 'first', y: HEIGHTS[0], min: mins[0], max: maxes[0] },
    { name: 'output', y: 0, min: result.outputMin, max: result.outputMax },
    { name: 'second', y: HEIGHTS[1], min: mins[1], max: maxes[1] },
  ];
  type Line = (typeof lines)[number];
  const moves = result.traces.map(({ input, code, value }) => ({
    from: levelOf(code, settings.dtype),
    to: levelOf(value, settings.dtype),
    y: HEIGHTS[input],
    ink: INKS[input],
  }));
  const route = { x1: 'from', y1: 'y', x2: 'to', y2: 0, insetEnd: 5, headLength: 6 } as const;
  const survivors = (fates: readonly Fate[]): string =>
    `${new Set(fates.map(({ landing }) => landing)).size} of ${LEVELS}`;
  return (
    <Card
      title="From code to code"
      side="tag"
      hint="Each line spans all the codes, with its real range at the ends. Arrows are your cells."
    >
      <Plot
        label="Number lines of both inputs and the output, with an arrow from each code to its new one"
        legend={{ ...LEGEND, inspected: INK.mark }}
        options={() => ({
          height: 300,
          marginTop: 16,
          marginBottom: 16,
          marginLeft: 76,
          marginRight: 44,
          x: { axis: null, domain: [0, LEVELS - 1] },
          y: { axis: null, domain: [-1, 1] },
          color: { type: 'identity' },
          marks: [
            ...SIDES.map((input) =>
              link(result.fates[input], {
                x1: 'level',
                y1: HEIGHTS[input],
                x2: 'landing',
                y2: 0,
                stroke: INKS[input],
                strokeOpacity: 0.13,
              }),
            ),
            ruleY(lines, { y: 'y', strokeWidth: 2 }),
            arrow(moves, { ...route, stroke: 'ink', strokeWidth: 1.5 }),
            arrow(moves.slice(selected, selected + 1), { ...route, stroke: INK.mark, strokeWidth: 3 }),
            text(lines, {
              x: 0,
              y: 'y',
              dx: -8,
              textAnchor: 'end',
              text: ({ name, min }: Line) => `${name}  ${formatNumber(min, 3)}`,
            }),
            text(lines, {
              x: LEVELS - 1,
              y: 'y',
              dx: 8,
              textAnchor: 'start',
              text: ({ max }: Line) => formatNumber(max, 3),
            }),
          ],
        })}
      />
      <footer>
        <Facts facts={perInput('surviving levels', result, survivors)} />
      </footer>
    </Card>
  );
}

export function ErrorCard({ result }: { result: Joined }) {
  const largest = (fates: readonly Fate[]): number => Math.max(...fates.map(({ error }) => Math.abs(error)));
  return (
    <Card
      title="The error"
      side="tag"
      hint="How far each level’s real value moves when it is rounded to a code of the output."
    >
      <Plot
        label="The error of each input level"
        legend={LEGEND}
        options={() => ({
          height: 200,
          marginLeft: 56,
          x: { label: 'input level' },
          y: { label: 'error', grid: true, ticks: 4, tickFormat: (error: number) => formatNumber(error, 3) },
          marks: SIDES.map((input) => line(result.fates[input], { x: 'level', y: 'error', stroke: INKS[input] })),
        })}
      />
      <footer>
        <Facts facts={perInput('largest error', result, largest)} />
      </footer>
    </Card>
  );
}
