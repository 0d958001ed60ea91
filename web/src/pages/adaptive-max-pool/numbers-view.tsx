import type { PoolWindow } from 'kernlet/trace';
import { withResults, type ResultProps } from '../../app/results';
import { columnsOf, fitToPlane, range, rowsOf, toCells, valueAt } from '../../data/cells';
import { scaleOf } from '../../data/colours';
import { formatNumber } from '../../data/format';
import { CellsEditor } from '../../ui/cells-editor';
import { ComparisonCard } from '../../ui/comparison';
import { Card, Explanation, Figure, MarkLegend } from '../../ui/layout';
import { NumberGrid, type Decoration, type Place } from '../../ui/number-grid';
import { ResultFooter } from '../../ui/result-footer';
import { SavePart, SaveTensor } from '../../ui/save';
import { INSPECT_HINT, useSelection } from '../../ui/use-selection';
import { bracketRoom, Brackets } from './brackets';
import { poolNumbers } from './compute';
import { takeInput, type PoolSettings } from './settings';

/** Up to so many columns in all, the four grids shrink to share one row. */
const ONE_ROW_COLUMNS = 20;

const holds = ({ begin, end }: PoolWindow, cell: number): boolean => cell >= begin && cell < end;
const isShared = (windows: readonly PoolWindow[], cell: number): boolean =>
  windows.filter((window) => holds(window, cell)).length > 1;
const interval = ({ begin, end }: PoolWindow): string => `[${begin}, ${end})`;

function Formula({ cell, from, to, window }: { cell: number; from: number; to: number; window: PoolWindow }) {
  return (
    <>
      [floor({cell} × {from} / {to}), ceil({cell + 1} × {from} / {to})) = <b>{interval(window)}</b>
    </>
  );
}

function Numbers(props: ResultProps<PoolSettings, ReturnType<typeof poolNumbers>>) {
  const { set, edited, result, sides } = props;
  const { input, output, unpooled, rowWindows, columnWindows } = result;
  const selection = useSelection(output, undefined, props.edited.cell);
  const { selected } = selection;
  const { rows, columns, source, value } = result.trace(selected);
  const [row, column] = [Math.floor(selected / columnsOf(output)), selected % columnsOf(output)];
  const width = columnsOf(input);
  const scale = scaleOf([input, unpooled]);
  const allColumns = 2 * (width + columnsOf(output));
  const indices = toCells(result.indices);

  const overlaps = [rowWindows, columnWindows].some((all) => all.some(({ begin }) => isShared(all, begin)));
  const inWindow = (y: number, x: number): boolean => holds(rows, y) && holds(columns, x);
  const decorate = (place: Place): Decoration => ({
    marks: [
      inWindow(place.row, place.column) && 'source',
      (isShared(rowWindows, place.row) || isShared(columnWindows, place.column)) && 'hatched',
      place.index === source && 'winner',
    ],
    badge: place.index === source ? `#${source}` : undefined,
    word: 'max',
  });
  const candidates = range(input.data.length)
    .filter((index) => inWindow(Math.floor(index / width), index % width))
    .map((index) => formatNumber(valueAt(input, index)));

  return (
    <>
      <Card
        title="Cell by cell"
        lead
        side="switch"
        hint={`${INSPECT_HINT} Unpooling puts each winner back at its index, among zeros.`}
        actions={<SaveTensor name="adaptive-max-pool" result={output} rank={edited.rank} />}
      >
        <div class="figures" style={allColumns <= ONE_ROW_COLUMNS ? { '--all-columns': allColumns } : undefined}>
          <CellsEditor
            name="input"
            main
            values={edited.input}
            shape={[1, 1, ...edited.input.shape]}
            scale={scale}
            decorate={decorate}
            gutter={[bracketRoom(columnWindows), bracketRoom(rowWindows)]}
            overlay={
              <div class="overlay">
                <Brackets direction="across" windows={columnWindows} active={column} />
                <Brackets direction="down" windows={rowWindows} active={row} />
              </div>
            }
            onChange={(cells) => set({ input: fitToPlane(cells) })}
            onPaste={(cells) => set(takeInput(cells))}
          />
          <Figure title="output" shape={output.shape}>
            <NumberGrid name="output" values={output} scale={scale} {...selection} />
          </Figure>
          <Figure title="indices" shape={indices.shape}>
            <NumberGrid name="indices" values={indices} scale={null} {...selection} />
            <SavePart name="adaptive-max-pool" part="indices" result={result.indices} rank={edited.rank} />
          </Figure>
          <Figure title="unpooled" shape={unpooled.shape}>
            <NumberGrid
              name="unpooled"
              values={unpooled}
              scale={scale}
              decorate={({ index }) => {
                const wins = indices.data.filter((winner) => winner === index).length;
                return { marks: [index === source && 'source'], badge: wins > 1 ? `${wins}×` : undefined, word: 'won' };
              }}
            />
            <SavePart name="adaptive-max-pool" part="unpooled" result={unpooled} rank={edited.rank} />
          </Figure>
          <MarkLegend marks={{ source: 'this window', hatched: overlaps && 'shared by several windows' }} />
          <Explanation
            title={`output[${row}, ${column}]`}
            steps={{
              rows: <Formula cell={row} from={rowsOf(input)} to={rowsOf(output)} window={rows} />,
              columns: <Formula cell={column} from={width} to={columnsOf(output)} window={columns} />,
              winner: (
                <>
                  max({candidates.join(', ')}) = <b>{formatNumber(value)}</b>
                </>
              ),
              'flat index': (
                <>
                  {Math.floor(source / width)} × {width} + {source % width} = <b>{source}</b>
                </>
              ),
            }}
          />
        </div>
        <ResultFooter
          time={result.run}
          scale={scale}
          facts={{
            'row windows': rowWindows.map(interval).join(' '),
            'column windows': columnWindows.map(interval).join(' '),
          }}
        />
      </Card>
      {sides && <ComparisonCard subject="unpooled map" a={sides.a.unpooled} b={sides.b.unpooled} />}
    </>
  );
}

export const NumbersView = withResults(poolNumbers, Numbers);
