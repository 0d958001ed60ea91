import { useState } from 'preact/hooks';
import { columnsOf, range, rowsOf, valueAt, type Values } from '../data/cells';

/** The cell of the first plane that is nearest its middle, among those of the highest `interest`. */
function firstChoice(output: Values, interest: Values | undefined): number {
  const [rows, columns] = [rowsOf(output), columnsOf(output)];
  const score = (cell: number): number => (interest ? valueAt(interest, cell) : 0);
  const distance = (cell: number): number =>
    Math.hypot(Math.floor(cell / columns) - (rows - 1) / 2, (cell % columns) - (columns - 1) / 2);
  return (
    range(rows * columns).sort((one, other) => score(other) - score(one) || distance(one) - distance(other))[0] ?? 0
  );
}

/** How the visitor came to a cell. Escape is a `release`. */
export type Gesture = 'point' | 'focus' | 'click' | 'release';

/** The cell being inspected. It follows the pointer, until a click holds it. A second click on it lets go. */
export function useInspected<Cell extends number | string>() {
  const [state, setState] = useState<{ cell?: Cell; clicked?: Cell | undefined }>({});
  const inspect = (cell: Cell, gesture: Gesture): void =>
    setState((now) => {
      if (gesture === 'click') return { cell, clicked: now.clicked === cell ? undefined : cell };
      if (gesture === 'release') return { cell };
      return now.cell === cell || (gesture === 'point' && now.clicked !== undefined) ? now : { ...now, cell };
    });
  return { cell: state.cell, held: state.clicked !== undefined, inspect };
}

/**
 * The output cell being inspected, as a flat index that is always within `output`. It is a grid's properties.
 * `first` is the cell that a link names.
 */
export function useSelection(output: Values, interest?: Values, first?: number | null) {
  const { cell = first ?? Infinity, held, inspect } = useInspected<number>();
  return { selected: cell < output.data.length ? cell : firstChoice(output, interest), held, onSelect: inspect };
}

export const INSPECT_HINT = 'Point at an output cell or arrow onto it. A click or a tap holds it.';
