import { traceConvTranspose2d } from 'kernlet/trace';
import { withResults, type ResultProps } from '../../app/results';
import { columnsOf, coordinatesOf, overlay, planesOf, resize, rowsOf, type Cells } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatFactor } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { Card, Explanation, Figure, MarkLegend, Sum } from '../../ui/layout';
import { NumberGrid, type Place } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { borderMarks, convolveNumbers, inputOf, isGivenBack, overlapOf, weightOf, withCrop } from './compute';
import { fitInput, fitWeight } from './fields';
import type { ConvSettings } from './settings';
import { OverlapCard, WiringCard } from './shape-cards';
import { SizeCard } from './size-card';
import { StampsCard } from './stamps-card';

/** The preset whose point is the size, which therefore comes first. */
export const SIZE_PRESET = 'seven-or-eight';

export function takeInput(cells: Cells): Partial<ConvSettings> {
  const input = fitInput(cells);
  return { input, inChannels: planesOf(input), rank: cells.shape.length };
}

/** Channels that `inChannels` hides, or that only the other side uses, outlast an edit. */
const keepingChannels = (cells: Cells, stored: Cells): Cells =>
  overlay(cells, resize(stored, [planesOf(stored), rowsOf(cells), columnsOf(cells)], 1), 1);

function takeWeight(cells: Cells): Partial<ConvSettings> {
  const weight = fitWeight(cells);
  const [inChannels = 1, groupOutputs = 1] = weight.shape;
  return { weight, inChannels, groupOutputs, kernelSize: [rowsOf(weight), columnsOf(weight)] };
}

function Numbers(props: ResultProps<ConvSettings, ReturnType<typeof convolveNumbers>>) {
  const { set, edited, result, sides } = props;
  const { input, weight, options, output } = result;
  const selection = useSelection(output, overlapOf(result), edited.cell);
  const { selected } = selection;
  const { terms, bias, value } = traceConvTranspose2d(input, weight, selected, options);
  // Sums outgrow their factors, which would all be dark on the output's scale.
  const scales = { input: scaleOf([input]), weight: scaleOf([weight]), output: scaleOf([output]) };
  const markTerms = (key: 'source' | 'weightIndex') => (place: Place) => ({
    marks: [terms.some((term) => term[key] === place.index) && 'source'],
  });
  const products = terms.map((term) => `${formatFactor(term.value)} × ${formatFactor(term.weight)}`);
  const summed = options.bias ? [...products, `${formatFactor(bias)} (bias)`] : products;
  const inputCells = inputOf(edited);
  const sizeFirst = props.presetId === SIZE_PRESET;
  const sizes = (
    <>
      <SizeCard
        {...{ result, sides }}
        lead={sizeFirst}
        tried={edited.triedSize}
        onTry={(triedSize) => set({ triedSize })}
      />
      {sides && <ComparisonCard subject="output" a={sides.a.output} b={sides.b.output} />}
    </>
  );

  return (
    <>
      {sizeFirst && sizes}
      <Card
        title="Cell by cell"
        lead={!sizeFirst}
        side="switch"
        hint={INSPECT_HINT}
        actions={<SaveTensor name="conv-transpose" result={output} rank={edited.rank} />}
      >
        <div class="figures">
          <CellsEditor
            name="input"
            main
            values={inputCells}
            shape={[1, ...inputCells.shape]}
            scale={scales.input}
            decorate={markTerms('source')}
            onChange={(cells) => set({ input: keepingChannels(cells, edited.input) })}
            onPaste={(cells) => set(takeInput(cells), 'both')}
          />
          <CellsEditor
            name="weight"
            values={weightOf(edited)}
            scale={scales.weight}
            resizable={false}
            planeName={(plane) => `[${Math.floor(plane / edited.groupOutputs)}, ${plane % edited.groupOutputs}]`}
            decorate={markTerms('weightIndex')}
            onChange={(cells) => set({ weight: overlay(cells, edited.weight, 1) })}
            onPaste={(cells) => set(takeWeight(cells))}
          />
          <Figure title="output" shape={output.shape}>
            <NumberGrid
              name="output"
              {...withCrop(input, weight, options)}
              scale={scales.output}
              {...selection}
              decorate={(place) => ({ marks: [isGivenBack(result, place) && 'hatched'] })}
            />
          </Figure>
          <MarkLegend marks={{ source: 'multiplied', ...borderMarks(options) }} />
          <Explanation
            title={`output[${coordinatesOf(selected, output.shape.slice(1)).join(', ')}]`}
            steps={{
              'input × weight': <Sum terms={summed.length > 0 ? summed : ['no stamp reaches it']} total={value} />,
            }}
          />
        </div>
        <ResultFooter time={result.run} scale={scales} />
      </Card>
      {planesOf(weight) > 1 && <WiringCard result={result} />}
      {!sizeFirst && sizes}
      <div class="card-pair uneven">
        <StampsCard result={result} />
        <OverlapCard result={result} />
      </div>
    </>
  );
}

export const NumbersView = withResults(convolveNumbers, Numbers);
