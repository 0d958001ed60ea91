import { columnsOf, planesOf, rowsOf, type Values } from '../data/cells';
import { scaleOf } from '../data/colours';
import { difference } from '../data/difference';
import { ColourScales } from './colour-scale';
import { Card, Facts, Figure, MarkLegend } from './layout';
import { NumberGrid, type Decoration, type Place } from './number-grid';

export const CROPPED_HINT = 'The shapes differ, so the difference covers only the corner that both have.';

interface ComparisonProps {
  /** What is compared: "output", say. */
  subject: string;
  a: Values;
  b: Values;
  facts?: Readonly<Record<string, string | number>>;
}

/** Two small results side by side, with their difference. */
export function ComparisonCard({ subject, a, b, facts }: ComparisonProps) {
  const distances = difference(a, b);
  const scale = scaleOf([a, b]);
  const distanceScale = scaleOf([distances], 'magma', [0]);
  const sizedFor = [Math.max(rowsOf(a), rowsOf(b)), Math.max(columnsOf(a), columnsOf(b))] as const;
  const decorate = ({ plane, row, column }: Place): Decoration => ({
    marks: [(plane >= planesOf(distances) || row >= rowsOf(distances) || column >= columnsOf(distances)) && 'source'],
  });
  const differs = distances.largest !== 0;
  const sameHint = distances.cropped
    ? 'The shapes differ, and the cells that both have are equal.'
    : 'Every cell is equal.';
  const hint = !differs ? sameHint : distances.cropped && CROPPED_HINT;
  return (
    <Card title="A beside B" hint={`The ${subject} under each set of options. ${hint || ''}`}>
      <div class="figures">
        {Object.entries({ A: a, B: b }).map(([name, values]) => (
          <Figure key={name} title={name} shape={values.shape}>
            <NumberGrid {...{ name, values, scale, sizedFor, decorate }} />
          </Figure>
        ))}
        {differs && (
          <Figure title="|A − B|">
            <NumberGrid name="difference" values={distances} scale={distanceScale} sizedFor={sizedFor} />
          </Figure>
        )}
        <MarkLegend marks={{ source: distances.cropped && 'a cell that the other side does not have' }} />
      </div>
      <footer>
        <Facts facts={{ 'largest difference': distances.largest, ...facts }} />
        <ColourScales scales={{ 'A and B': scale, ...(differs && { '|A − B|': distanceScale }) }} />
      </footer>
    </Card>
  );
}
