import type { Values } from '../data/cells';
import { scaleOf } from '../data/colours';
import { difference } from '../data/difference';
import { ColourScales } from './colour-scale';
import { Card, Facts, Figure } from './layout';
import { NumberGrid } from './number-grid';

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
  return (
    <Card title="A beside B" hint={distances.cropped ? CROPPED_HINT : `The ${subject} under each set of options.`}>
      <div class="figures">
        <Figure title="A" shape={a.shape}>
          <NumberGrid name="A" values={a} scale={scale} />
        </Figure>
        <Figure title="B" shape={b.shape}>
          <NumberGrid name="B" values={b} scale={scale} />
        </Figure>
        <Figure title="|A − B|">
          <NumberGrid name="difference" values={distances} scale={distanceScale} />
        </Figure>
      </div>
      <footer>
        <Facts facts={{ 'largest difference': distances.largest, ...facts }} />
        <ColourScales scales={{ 'A and B': scale, '|A − B|': distanceScale }} />
      </footer>
    </Card>
  );
}
