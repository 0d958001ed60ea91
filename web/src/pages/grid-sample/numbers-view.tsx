import { gridSample, tensor } from 'kernlet';
import { traceGridSample, type GridSampleTrace, type SampleAxis } from 'kernlet/trace';
import { withResults, type ResultProps } from '../../app/results';
import { columnsOf, generate, replace, rowsOf, valueAt, type Values } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatCell, formatFactor, formatNumber, shortestFloat32 } from '../../data/format';
import { gridImporter } from '../../state/importing';
import { notify } from '../../state/notices';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { PasteButton } from '../../ui/import-dialog';
import { Card, Explanation, Figure, MarkLegend, Sum } from '../../ui/layout';
import { NumberGrid, type Decoration, type Ghosts, type Place } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SaveTensor } from '../../ui/save';
import { useDragging } from '../../ui/use-dragging';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { sampleNumbers, type Sampled } from './compute';
import { fitPoints, takeInput, withInput } from './fields';
import { SampleOverlay } from './sample-overlay';
import { axesOf, type GridSampleSettings } from './settings';

/** What the padding mode puts around the input: the library's nearest sample at the centre of each ghost pixel. */
function paddingGhosts({ input, options }: Sampled, ring: number): Ghosts {
  const centreOf = (pixel: number, size: number): number =>
    options.alignCorners ? (2 * pixel) / Math.max(size - 1, 1) - 1 : (2 * pixel + 1) / size - 1;
  const sample = ({ row, column }: Place): number => {
    const point = tensor([[[[centreOf(column, columnsOf(input)), centreOf(row, rowsOf(input))]]]]);
    return gridSample(input, point, { ...options, mode: 'nearest' }).item();
  };
  // Zeros cannot be sampled beside an aligned axis of one pixel, where every coordinate reads that pixel.
  return {
    top: ring,
    right: ring,
    bottom: ring,
    left: ring,
    value: options.paddingMode === 'zeros' ? () => 0 : sample,
  };
}

/** How far each output lies outside the input's range. */
function overshootOf({ input, output }: Sampled): Values {
  const [low, high] = scaleOf([input]).extent;
  return { shape: output.shape, data: output.data.map((value) => Math.max(low - value, value - high, 0)) };
}

function tapDecoration({ taps }: GridSampleTrace, { index, row, column }: Place): Decoration {
  const tap = taps.find(({ position }) => position[0] === column && position[1] === row);
  if (tap?.weight === 0) return { marks: ['idle'] };
  if (tap) return { marks: ['source'], badge: `×${formatCell(tap.weight)}` };
  return { marks: [index >= 0 && taps.some(({ source }) => source === index) && 'idle'] };
}

function Arithmetic({ trace, title, held }: { trace: GridSampleTrace; title: string; held: boolean }) {
  const [x, y] = axesOf(trace);
  const both = (part: keyof SampleAxis): string => `x = ${formatNumber(x[part])}, y = ${formatNumber(y[part])}`;
  const moved = both('pixel') !== both('padded');
  // Among bicubic's sixteen, the idle taps would bury the rest. Zero times infinity is not idle: it is NaN.
  const taps = trace.taps.filter(
    ({ value, weight }) => trace.taps.length <= 4 || weight !== 0 || !Number.isFinite(value),
  );
  const idle = trace.taps.length - taps.length;
  const terms = taps.map(({ value, weight }) => `${formatFactor(weight)} × ${formatFactor(value)}`);
  return (
    <Explanation
      title={title}
      held={held}
      steps={{
        'grid point': both('coordinate'),
        'in pixels': both('pixel'),
        'after padding': moved && both('padded'),
        [terms.length === 1 ? '1 tap' : `${terms.length} taps`]: (
          <>
            <Sum terms={terms} total={trace.value} />
            {idle > 0 && <span class="aside">{idle} more have weight 0.</span>}
          </>
        ),
      }}
    />
  );
}

function Numbers(props: ResultProps<GridSampleSettings, ReturnType<typeof sampleNumbers>>) {
  const { set, edited, result, sides } = props;
  const { input, grid, output, options } = result;
  const selection = useSelection(output, options.mode === 'bicubic' ? overshootOf(result) : undefined);
  const { selected } = selection;
  const trace = traceGridSample(input, grid, selected, options);
  const ring = options.mode === 'bicubic' ? 2 : 1;
  const scale = scaleOf([input, output]);
  const movePoint = (x: number, y: number): void => {
    const points = generate(grid.shape.slice(1), (index) => shortestFloat32(valueAt(grid, index)));
    set({ points: replace(replace(points, 2 * selected, x), 2 * selected + 1, y) });
  };
  const dropPoints = (): void => {
    set({ points: null });
    notify('The affine grid is in use, in place of yours.', 'info', () => set({ points: edited.points }));
  };
  const dragging = useDragging(edited.points);
  const title = `output[${Math.floor(selected / columnsOf(output))}, ${selected % columnsOf(output)}]`;

  return (
    <>
      <Card
        title="Cell by cell"
        lead
        side="switch"
        hint={`${INSPECT_HINT} Drag its orange point to sample somewhere else.`}
        actions={<SaveTensor name="grid-sample" result={output} rank={edited.rank} />}
      >
        <div class="figures">
          <CellsEditor
            name="input"
            main
            values={edited.input}
            shape={input.shape}
            scale={scale}
            ghosts={paddingGhosts(result, ring)}
            gutter={[26, 40]}
            decorate={(place) => tapDecoration(trace, place)}
            overlay={<SampleOverlay sampled={result} trace={trace} ring={ring} onMove={movePoint} />}
            onChange={(cells) => set((own) => withInput(cells, own), 'both')}
            onPaste={(cells) => set((own) => takeInput(cells, own), 'both')}
          >
            <PasteButton importer={gridImporter('grid', (cells) => set({ points: fitPoints(cells) }))} />
            {edited.points && (
              <button type="button" class="quiet small" onClick={dropPoints}>
                Use the affine grid
              </button>
            )}
          </CellsEditor>
          <Figure title="output" shape={output.shape}>
            <NumberGrid name="output" values={output} scale={scale} {...selection} />
          </Figure>
          <MarkLegend
            marks={{
              source: 'tap, with its weight',
              idle: 'read through the padding, or with weight 0',
              ghost: 'padding',
            }}
          />
          <Arithmetic trace={trace} title={title} held={dragging} />
        </div>
        <ResultFooter time={result.run} scale={scale} />
      </Card>
      {sides && <ComparisonCard subject="output" a={sides.a.output} b={sides.b.output} />}
    </>
  );
}

export const NumbersView = withResults(sampleNumbers, Numbers);
