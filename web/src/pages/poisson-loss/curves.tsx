import { dot, line, ruleX, ruleY, text } from '@observablehq/plot';
import { tensor } from 'kernlet';
import { tracePoissonNllLoss, type PoissonNllLossTrace } from 'kernlet/trace';
import { range } from '../../data/cells';
import { formatNumber } from '../../data/format';
import { Card, Facts } from '../../ui/layout';
import { dashed, INK, Plot } from '../../ui/plot';
import { inputsAround, logFactorial, spaced } from './reference';
import type { LossOptions } from './settings';

const traceOf = (input: number, target: number, options: Partial<LossOptions>): PoissonNllLossTrace =>
  tracePoissonNllLoss(tensor([input]), tensor([target]), 0, options);

interface TermsCardProps {
  trace: PoissonNllLossTrace;
  options: LossOptions;
  /** The other side, while comparing. */
  other: { name: string; options: LossOptions } | null;
}

export function TermsCard({ trace, options, other }: TermsCardProps) {
  const inputs = inputsAround(trace.target, options.logInput, trace.input, 80);
  const curveOf = (chosen: LossOptions) => inputs.map((input) => traceOf(input, trace.target, chosen));
  const [curve, otherCurve] = [curveOf(options), other ? curveOf(other.options) : []];
  const best = options.logInput ? Math.log(trace.target) : trace.target;
  const shows = (input: number): boolean => input >= Math.min(...inputs) && input <= Math.max(...inputs);
  const beyond = trace.input > Math.max(...inputs);
  const point = `input ${formatNumber(trace.input)}, loss ${formatNumber(trace.value)}`;
  const drawn = shows(trace.input) && Number.isFinite(trace.value);
  const flag = drawn ? [] : [beyond ? `Off the plot: ${point} →` : `← Off the plot: ${point}`];
  const targetTerm = ({ target, logRate }: PoissonNllLossTrace): number => -target * logRate;
  return (
    <Card
      title="The loss and its terms"
      side="tag"
      hint={`For the inspected target, ${formatNumber(trace.target)}, as the input varies.`}
    >
      <Plot
        label={['The loss against the input, with its terms', ...flag].join('. ')}
        legend={{
          loss: INK.main,
          rate: INK.second,
          '−target × log rate': INK.third,
          ...(options.full && { Stirling: INK.faint }),
          ...(other && { [`loss of ${other.name}`]: dashed(INK.strong) }),
        }}
        options={() => ({
          x: { label: options.logInput ? 'input (log rate)' : 'input (rate)' },
          y: { label: 'loss', grid: true },
          marks: [
            ruleY([0], { strokeOpacity: 0.4 }),
            ruleX([best].filter(shows), { strokeOpacity: 0.4, strokeDasharray: '2 3' }),
            line(curve, { x: 'input', y: 'rate', stroke: INK.second }),
            line(curve, { x: 'input', y: targetTerm, stroke: INK.third }),
            line(options.full ? curve : [], { x: 'input', y: 'stirling', stroke: INK.faint }),
            line(curve, { x: 'input', y: 'value', stroke: INK.main, strokeWidth: 3 }),
            line(otherCurve, { x: 'input', y: 'value', stroke: INK.strong, strokeDasharray: '5 4' }),
            dot(drawn ? [trace] : [], { x: 'input', y: 'value', fill: INK.mark, r: 6 }),
            text(flag, {
              frameAnchor: beyond ? 'top-right' : 'top-left',
              dx: beyond ? 0 : 24,
              dy: -22,
              fill: 'var(--danger)',
              fontSize: 13,
              fontWeight: 600,
            }),
          ],
        })}
      />
      <footer>
        <Facts facts={{ 'lowest at input': best }} />
      </footer>
    </Card>
  );
}

const JUST_ABOVE_ONE = 1.000001;
const LAST_COUNT = 4;

export function StirlingCard() {
  const stirlingAt = (count: number) => ({ count, term: traceOf(0, count, { full: true }).stirling });
  const exact = range(LAST_COUNT + 1).map((count) => ({ count, term: logFactorial(count) }));
  const pieces = [spaced(0, 1, 2), spaced(JUST_ABOVE_ONE, LAST_COUNT, 30)].map((counts) => counts.map(stirlingAt));
  const rounded = (value: number): string => formatNumber(Number(value.toFixed(3)));
  return (
    <Card
      title="Stirling’s term"
      hint="What full adds. It depends on the target alone, and starts with a jump above 1."
    >
      <Plot
        label="Stirling's term against the true log factorial"
        legend={{ 'Stirling’s term': INK.main, 'true log k!': INK.mark }}
        options={() => ({
          x: { label: 'target k', ticks: LAST_COUNT, tickFormat: 'd' },
          y: { label: 'added to the loss', grid: true },
          marks: [
            ...pieces.map((piece) => line(piece, { x: 'count', y: 'term', stroke: INK.main, strokeWidth: 2.5 })),
            dot(exact, { x: 'count', y: 'term', stroke: INK.mark, strokeWidth: 2, r: 4.5 }),
          ],
        })}
      />
      <footer>
        <Facts
          facts={{
            'at 1': rounded(stirlingAt(1).term),
            'just above': rounded(stirlingAt(JUST_ABOVE_ONE).term),
            'at 2': rounded(stirlingAt(2).term),
            'true log 2!': rounded(logFactorial(2)),
          }}
        />
      </footer>
    </Card>
  );
}
