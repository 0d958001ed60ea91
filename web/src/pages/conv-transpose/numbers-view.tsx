import { traceConvTranspose2d } from 'kernlet/trace';
import { useResults, type ViewProps } from '../../app/page';
import { columnsOf, coordinatesOf, planesOf, rowsOf, type Cells } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatFactor } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { Card, Explanation, Figure, MarkLegend, Sum } from '../../ui/layout';
import { NumberGrid, type Place } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { convolveNumbers, inputOf, isGivenBack, weightOf, withCrop } from './compute';
import { fitInput, fitWeight } from './fields';
import type { ConvSettings } from './settings';
import { OverlapCard, SizeCard, WiringCard } from './shape-cards';
import { StampsCard } from './stamps-card';

export function takeInput(cells: Cells): Partial<ConvSettings> {
  const input = fitInput(cells);
  return { input, inChannels: planesOf(input) };
}

function takeWeight(cells: Cells): Partial<ConvSettings> {
  const weight = fitWeight(cells);
  const [inChannels = 1, groupOutputs = 1] = weight.shape;
  return { weight, inChannels, groupOutputs, kernelSize: [rowsOf(weight), columnsOf(weight)] };
}

export function NumbersView(props: ViewProps<ConvSettings>) {
  const { a, set } = props;
  const { result, other } = useResults(props, convolveNumbers);
  const { input, weight, options, output } = result;
  const [selected, select] = useSelection(output);
  const { terms, bias, value } = traceConvTranspose2d(input, weight, selected, options);
  const scale = scaleOf([input, weight, output]);
  const markTerms = (key: 'source' | 'weightIndex') => (place: Place) => ({
    marks: [terms.some((term) => term[key] === place.index) && 'source'],
  });
  const products = terms.map((term) => `${formatFactor(term.value)} × ${formatFactor(term.weight)}`);
  const summed = options.bias ? [...products, `${formatFactor(bias)} (bias)`] : products;
  const inputCells = inputOf(a);

  return (
    <>
      <Card title="Cell by cell" hint={INSPECT_HINT} actions={<SaveTensor name="conv-transpose" result={output} />}>
        <div class="figures">
          <CellsEditor
            name="input"
            values={inputCells}
            shape={[1, ...inputCells.shape]}
            scale={scale}
            decorate={markTerms('source')}
            onChange={(cells) => set(takeInput(cells))}
          />
          <CellsEditor
            name="weight"
            values={weightOf(a)}
            scale={scale}
            resizable={false}
            planeName={(plane) => `[${Math.floor(plane / a.groupOutputs)}, ${plane % a.groupOutputs}]`}
            decorate={markTerms('weightIndex')}
            onChange={(cells) => set(takeWeight(cells))}
          />
          <Figure title="output" shape={output.shape}>
            <NumberGrid
              name="output"
              {...withCrop(input, weight, options)}
              scale={scale}
              selected={selected}
              onSelect={select}
              decorate={(place) => ({ marks: [isGivenBack(result, place) && 'hatched'] })}
            />
          </Figure>
        </div>
        <MarkLegend
          marks={{ source: 'multiplied', ghost: 'cropped by padding', hatched: 'given back by outputPadding' }}
        />
        <Explanation
          title={`output[${coordinatesOf(selected, output.shape.slice(1)).join(', ')}]`}
          steps={{
            'input × weight': <Sum terms={summed.length > 0 ? summed : ['no stamp reaches it']} total={value} />,
          }}
        />
        <ResultFooter time={result.run} scale={scale} />
      </Card>
      {other && <ComparisonCard subject="output" a={output} b={other.output} />}
      <SizeCard result={result} />
      <StampsCard result={result} />
      <div class="card-pair">
        <OverlapCard result={result} />
        <WiringCard result={result} />
      </div>
    </>
  );
}
