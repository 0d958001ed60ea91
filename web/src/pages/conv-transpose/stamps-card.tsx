import { useEffect, useState } from 'preact/hooks';
import { generate, toTensor, valueAt } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatNumber } from '../../data/format';
import { Card, Figure, MarkLegend } from '../../ui/layout';
import { NumberGrid, type Place } from '../../ui/number-grid';
import { borderMarks, isGivenBack, withCrop, type Convolved } from './compute';
import { ones } from './fields';

const STEP_MS = 600;

/** The output as it grows, one input cell's stamp at a time. */
export function StampsCard({ result }: { result: Convolved }) {
  const { input, weight, options, output } = result;
  const count = input.data.length;
  const [chosen, setStep] = useState(1);
  const [playing, setPlaying] = useState(false);
  const step = Math.min(chosen, count - 1);
  const advance = (): void => setStep((step + 1) % count);
  useEffect(() => {
    if (!playing) return undefined;
    const timer = setTimeout(step + 1 < count ? advance : () => setPlaying(false), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, step, count]);

  const masked = (value: (index: number) => number) => toTensor(generate(input.shape, value));
  const sum = withCrop(
    masked((index) => (index <= step ? valueAt(input, index) : 0)),
    weight,
    options,
  );
  const reach = withCrop(
    masked((index) => Number(index === step)),
    toTensor(ones(...weight.shape)),
    { ...options, bias: null },
  );
  const stamped = (place: Place): boolean =>
    (place.index < 0 ? reach.ghosts.value(place) : valueAt(reach.values, place.index)) > 0;
  const scale = scaleOf([output, sum.values]);

  return (
    <Card
      title="Stamp by stamp"
      side="tag"
      hint="Each input cell adds a copy of the kernel, scaled by its value. Where copies overlap, they add up."
      actions={
        <>
          <input
            type="range"
            aria-label="Stamp"
            min={1}
            max={count}
            value={step + 1}
            onInput={({ currentTarget }) => setStep(currentTarget.valueAsNumber - 1)}
          />
          <button type="button" class="quiet" onClick={advance}>
            Step
          </button>
          <button
            type="button"
            class="quiet"
            onClick={() => {
              if (!playing && step + 1 === count) setStep(0);
              setPlaying(!playing);
            }}
          >
            {playing ? 'Pause' : 'Play'}
          </button>
        </>
      }
    >
      <div class="figures">
        <Figure title={`input cell ${step + 1} of ${count}`}>
          <NumberGrid
            name="stamping"
            values={input}
            decorate={({ index }) => ({ marks: [index === step && 'source'] })}
          />
        </Figure>
        <Figure title="sum so far">
          <NumberGrid
            name="sum so far"
            {...sum}
            scale={scale}
            decorate={(place) => ({ marks: [stamped(place) && 'source', isGivenBack(result, place) && 'hatched'] })}
          />
        </Figure>
      </div>
      <MarkLegend
        marks={{ source: `this stamp: ${formatNumber(valueAt(input, step))} × kernel`, ...borderMarks(options) }}
      />
    </Card>
  );
}
