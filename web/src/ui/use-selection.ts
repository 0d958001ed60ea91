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

/** The output cell being inspected, as a flat index that is always within `output`. */
export function useSelection(output: Values, interest?: Values): [number, (index: number) => void] {
  const [chosen, choose] = useState(Infinity);
  return [chosen < output.data.length ? chosen : firstChoice(output, interest), choose];
}

export const INSPECT_HINT = 'Point at an output cell, tap it or arrow onto it.';
