import { dot, link, text } from '@observablehq/plot';
import { planesOf, range } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { Card, Facts } from '../../ui/layout';
import { NumberGrid } from '../../ui/number-grid';
import { INK, Plot } from '../../ui/plot';
import { overlapOf, type Convolved } from './compute';

interface Props {
  result: Convolved;
}

export function OverlapCard({ result }: Props) {
  const overlap = overlapOf(result);
  const counts = [...new Set(overlap.data)].sort((first, second) => first - second);
  return (
    <Card
      title="Overlap"
      side="tag"
      hint="How many stamps reach each cell. Uneven counts make a checkerboard; a 0 is a hole."
    >
      <NumberGrid name="overlap" values={overlap} scale={scaleOf([overlap], 'viridis', [0])} />
      <footer>
        <Facts facts={{ 'overlap counts': counts.join(', ') }} />
      </footer>
    </Card>
  );
}

const GROUP_INKS = [INK.main, INK.second, INK.third, INK.mark];

export function WiringCard({ result: { input, weight, options, output } }: Props) {
  const [inputs, outputs] = [planesOf(input), planesOf(output)];
  const node = (side: 'in' | 'out', channel: number, count: number) => ({
    x: side === 'in' ? 0 : 1,
    y: channel - (count - 1) / 2,
    name: `${side} ${channel}`,
    group: Math.floor((channel * options.groups) / count),
  });
  const sources = range(inputs).map((channel) => node('in', channel, inputs));
  const targets = range(outputs).map((channel) => node('out', channel, outputs));
  const wires = sources.flatMap(({ y, group }) =>
    targets.filter((target) => target.group === group).map((target) => ({ from: y, to: target.y, group })),
  );
  const reach = Math.max(inputs, outputs) / 2;
  return (
    <Card
      title="Wiring of groups"
      side="tag"
      hint="Each line is one kernel of the weight. Channels mix only within a group."
    >
      <Plot
        label={`${inputs} input and ${outputs} output channels in ${options.groups} groups`}
        options={() => ({
          height: 16 + 72 * reach,
          marginTop: 8,
          marginBottom: 8,
          marginLeft: 52,
          marginRight: 60,
          x: { axis: null },
          y: { axis: null, domain: [reach, -reach] },
          color: { type: 'categorical', domain: range(GROUP_INKS.length), range: GROUP_INKS },
          marks: [
            link(wires, { x1: 0, x2: 1, y1: 'from', y2: 'to', stroke: 'group', strokeWidth: 2, curve: 'bump-x' }),
            dot([...sources, ...targets], { x: 'x', y: 'y', fill: 'group', r: 8 }),
            text(sources, { x: 'x', y: 'y', text: 'name', dx: -14, textAnchor: 'end' }),
            text(targets, { x: 'x', y: 'y', text: 'name', dx: 14, textAnchor: 'start' }),
          ],
        })}
      />
      <footer>
        <Facts facts={{ kernels: planesOf(weight) }} />
      </footer>
    </Card>
  );
}
