import { useState } from 'preact/hooks';
import { columnsOf, rowsOf, type Values } from '../data/cells';

/** The output cell being inspected, as a flat index that is always within `output`. It starts near the middle. */
export function useSelection(output: Values): [number, (index: number) => void] {
  const middle = Math.floor((rowsOf(output) - 1) / 2) * columnsOf(output) + Math.floor((columnsOf(output) - 1) / 2);
  const [chosen, choose] = useState(middle);
  return [chosen < output.data.length ? chosen : middle, choose];
}

export const INSPECT_HINT = 'Point at an output cell, tap it or arrow onto it.';
