import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import { columnsOf, planesOf, range, rowsOf, valueAt, type Values } from '../data/cells';
import { colourOf, css, inkOn, scaleOf, type Scale } from '../data/colours';
import { formatCell, shortestFloat32 } from '../data/format';
import { requireNumber } from '../data/parse-numbers';
import { encodeValue } from '../state/fields';
import { ErrorText } from './control';
import { DraftInput, useProblem } from './inputs';
import type { Gesture } from './use-selection';

/** A ghost cell has the index −1, and a row or column outside the tensor. */
export interface Place {
  readonly index: number;
  readonly plane: number;
  readonly row: number;
  readonly column: number;
}

export interface Decoration {
  /** Kinds of mark, which styles/grid.css draws. Anything falsy is skipped. */
  readonly marks?: readonly (string | false)[];
  readonly badge?: string | undefined;
  /** Starts the badge, if the cell is wide enough. */
  readonly word?: string;
}

/** Cells drawn around the tensor that are not part of it. */
export interface Ghosts {
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly left: number;
  readonly value: (place: Place) => number;
}

export interface NumberGridProps {
  name: string;
  values: Values;
  /** Spans `values` by default; `null` leaves the cells uncoloured. */
  scale?: Scale | null;
  decorate?: (place: Place) => Decoration;
  ghosts?: Ghosts;
  /** Drawn over each plane. Its styles can use `--cell`, the side of a cell. */
  overlay?: ComponentChildren;
  /** Room for the overlay above and left of the cells, in pixels. */
  gutter?: readonly [number, number];
  /** The rows and columns to size the cells for, so that grids side by side have cells of one size. */
  sizedFor?: readonly [number, number];
  planeName?: (plane: number) => string;
  selected?: number;
  /** Whether the selected cell stays so when the pointer moves on. */
  held?: boolean;
  onSelect?: (index: number, gesture: Gesture) => void;
  onEdit?: (index: number, value: number) => void;
}

export const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Left and right belong to the caret until it reaches the end of the text. */
function caretCanMove(target: EventTarget | null, across: number): boolean {
  if (!(target instanceof HTMLInputElement) || across === 0) return false;
  return across < 0 ? target.selectionStart !== 0 : target.selectionEnd !== target.value.length;
}

/** A tensor as a heat map with its numbers, a grid for each plane. The arrow keys walk through all the planes. */
export function NumberGrid(props: NumberGridProps) {
  const { name, values, decorate, ghosts, overlay, gutter = [0, 0], planeName, selected, onSelect, onEdit } = props;
  const [planes, rows, columns] = [planesOf(values), rowsOf(values), columnsOf(values)];
  const { top = 0, right = 0, bottom = 0, left = 0 } = ghosts ?? {};
  const scale = props.scale === undefined ? scaleOf([values]) : props.scale;
  const [focused, setFocused] = useState(0);
  const [problem, setProblem] = useProblem();
  const tabStop = Math.min(selected ?? focused, values.data.length - 1);

  const walk = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const [across, down] = ARROWS[event.key] ?? [];
    const from = (event.target as Element).closest<HTMLElement>('[data-index]')?.dataset.index;
    if (across === undefined || down === undefined || !from || caretCanMove(event.target, across)) return;
    event.preventDefault();
    const cell = event.currentTarget.querySelector<HTMLElement>(
      `[data-index="${Number(from) + across + down * columns}"]`,
    );
    (cell?.querySelector('input') ?? cell)?.focus();
  };

  // A list wraps, as its one row may be long.
  const isList = values.shape.length === 1 && !overlay;
  let characters = 1;
  const cell = (plane: number, row: number, column: number) => {
    const inside = row >= 0 && row < rows && column >= 0 && column < columns;
    const index = inside ? (plane * rows + row) * columns + column : -1;
    const place = { index, plane, row, column };
    const value = inside ? valueAt(values, index) : (ghosts?.value(place) ?? NaN);
    const { marks = [], badge, word } = decorate?.(place) ?? {};
    const colour = scale && colourOf(value, scale);
    const text = formatCell(value);
    characters = Math.max(characters, text.length);
    const tabIndex = index === tabStop ? 0 : -1;
    const label = `${name} ${planes > 1 ? `plane ${plane}, ` : ''}row ${row}, column ${column}`;
    const handlers = inside && {
      'data-index': index,
      onPointerMove: () => onSelect?.(index, 'point'),
      onClick: () => onSelect?.(index, 'click'),
      onKeyDown: ({ key }: KeyboardEvent) => key === 'Escape' && onSelect?.(index, 'release'),
      onFocusIn: () => {
        setFocused(index);
        onSelect?.(index, 'focus');
      },
      ...(!onEdit && { tabIndex }),
      ...(onSelect && { 'aria-selected': index === selected }),
    };
    return (
      <div
        key={column}
        role="gridcell"
        class="cell"
        data-value={value}
        data-marks={[...marks, !inside && 'ghost'].filter(Boolean).join(' ')}
        style={colour ? { '--fill': css(colour), '--ink': inkOn(colour) } : undefined}
        {...handlers}
      >
        {inside && onEdit ? (
          <DraftInput
            aria-label={label}
            tabIndex={tabIndex}
            text={encodeValue(Math.fround(value) === value ? shortestFloat32(value) : value)}
            resting={text}
            commit={(typed) => onEdit(index, requireNumber(typed, 'The cell'))}
            onProblem={setProblem}
          />
        ) : (
          text
        )}
        {badge && (
          <span class="badge">
            {word && <span>{word} </span>}
            {badge}
          </span>
        )}
      </div>
    );
  };

  const grids = range(planes).map((plane) => {
    const title = planeName?.(plane) ?? `channel ${plane}`;
    return (
      <div key={plane}>
        {planes > 1 && <p class="hint">{title}</p>}
        <div class={isList ? 'plane list' : 'plane'}>
          <div role="grid" aria-label={planes > 1 ? `${name}, ${title}` : name}>
            {range(top + rows + bottom).map((row) => (
              <div key={row - top} role="row">
                {range(left + columns + right).map((column) => cell(plane, row - top, column - left))}
              </div>
            ))}
          </div>
          {overlay}
        </div>
      </div>
    );
  });
  const size = {
    '--rows': props.sizedFor?.[0] ?? top + rows + bottom,
    '--columns': props.sizedFor?.[1] ?? left + columns + right,
    '--above': `${gutter[0]}px`,
    '--beside': `${gutter[1]}px`,
    '--longest': characters,
  };
  return (
    <>
      <div class="planes" data-grid={name} data-held={props.held ? '' : undefined} style={size} onKeyDown={walk}>
        {grids}
      </div>
      <ErrorText text={problem} />
    </>
  );
}

/** A CSS length of so many cells, for overlays. */
export const cells = (count: number): string => `calc(var(--cell) * ${count})`;
