import type { QuantizedConcatTrace } from 'kernlet/trace';
import { withResults, type ResultProps } from '../../app/results';
import { coordinatesOf, valueAt } from '../../data/cells';
import type { Scale } from '../../data/colours';
import { formatFactor, formatNumber } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { Card, Explanation, Figure } from '../../ui/layout';
import { NumberGrid } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { concatNumbers } from './compute';
import { ErrorCard, NumberLinesCard } from './number-lines';
import { fitCodes, INPUTS, type ConcatSettings } from './settings';

const SCALES: Record<ConcatSettings['dtype'], Scale> = {
  uint8: { map: 'viridis', extent: [0, 255] },
  int32: { map: 'viridis', extent: [-(2 ** 31), 2 ** 31] },
};

const whole = (code: number): string => formatNumber(code, 10);

function steps({ input, code, step, base, real, copied, scale, offset, value }: QuantizedConcatTrace, after: number) {
  return {
    source: `code ${whole(code)} of the ${INPUTS[input] ?? ''} input`,
    'real value': `${whole(code)} × ${formatNumber(step)} + ${formatFactor(base)} = ${formatNumber(real)}`,
    'new code': (
      <>
        {copied
          ? 'the ranges are equal, so it is copied:'
          : `round(${formatFactor(real)} × ${formatNumber(scale)}) − ${formatFactor(offset)} =`}{' '}
        <b>{whole(value)}</b>
      </>
    ),
    'now means': `${formatNumber(after)}, an error of ${formatNumber(after - real, 3)}`,
  };
}

function Numbers(props: ResultProps<ConcatSettings, ReturnType<typeof concatNumbers>>) {
  const { set, settings, edited, result, sides } = props;
  const { output, outputMin, outputMax, real } = result;
  const selection = useSelection(output);
  const { selected } = selection;
  const trace = result.traces[selected];
  const scale = SCALES[settings.dtype];
  const spread = settings.dtype === 'int32' ? ' The levels 0 to 255 are spread evenly over the int32 codes.' : '';

  return (
    <>
      <Card
        title="Cell by cell"
        lead
        side="switch"
        hint={INSPECT_HINT + spread}
        actions={<SaveTensor name="quantized-concat" result={output} rank={edited.rank} />}
      >
        <div class="figures">
          {INPUTS.map((name, input) => (
            <CellsEditor
              key={name}
              name={name}
              main={input === 0}
              values={edited[name]}
              scale={SCALES.uint8}
              decorate={({ index }) => ({ marks: [input === trace?.input && index === trace.source && 'source'] })}
              onChange={(cells) => set({ [name]: fitCodes(cells) })}
              onPaste={(cells) => set({ [name]: fitCodes(cells), rank: cells.shape.length })}
            />
          ))}
          <Figure title="output" shape={output.shape}>
            <NumberGrid name="output" values={output} scale={scale} {...selection} />
          </Figure>
          {trace && (
            <Explanation
              title={`output[${coordinatesOf(selected, output.shape).join(', ')}]`}
              steps={steps(trace, valueAt(real, selected))}
            />
          )}
        </div>
        <ResultFooter time={result.run} scale={scale} facts={{ outputMin, outputMax }} />
      </Card>
      <NumberLinesCard settings={settings} result={result} selected={selected} />
      {sides && <ComparisonCard subject="dequantized output" a={sides.a.real} b={sides.b.real} />}
      <ErrorCard result={result} />
    </>
  );
}

export const NumbersView = withResults(concatNumbers, Numbers);
