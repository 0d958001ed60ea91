import type { Named } from '../lib/protocol.ts';
import type { Case } from './case.ts';
import { elementwise } from './elementwise.ts';
import { layers } from './layers.ts';
import { shapes } from './shapes.ts';

export const cases = [...shapes, ...elementwise, ...layers];

/** Only its name reaches a page. */
export function caseOf({ name }: Named): Case {
  const found = cases.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`There is no case "${name}".`);
  return found;
}
