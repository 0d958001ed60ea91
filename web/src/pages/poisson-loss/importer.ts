import { narrow, reshape, type Tensor } from 'kernlet';
import { countOf, MAX_SIDE, range, withRank, type Cells } from '../../data/cells';
import { allAs, isSerial, knownOf, notCounts, type Roles } from '../../data/columns';
import { adoptSource } from '../../data/files';
import { formatShape } from '../../data/format';
import { npyBlob } from '../../data/npy';
import { OWN } from '../../data/sources';
import type { Table } from '../../data/table';
import { arrayOf, cellsOf, type Imported, type Importer } from '../../state/importing';
import type { Patch } from '../../state/use-page-state';
import { fitOperand, MAX_OPERAND, type PoissonSettings } from './settings';

export type Operand = 'target' | 'input';

const ROLES = { target: 'counts (target)', input: 'predictions (input)' };
const NAMES = { target: /count|target|observ|actual|true/i, input: /pred|input|rate|fitted|expect|lambda|^mu$|hat$/i };

/** A few rows with no header are a matrix. In any other table, one column has the counts and another the predictions. */
function propose(table: Table, only: Operand | undefined): Roles {
  const { columns, used, header } = table;
  const all = allAs(table, ROLES[only ?? 'target']);
  const sound = columns.filter((column, at) => all[at] && knownOf(column).length > 0);
  const isMatrix = header === 0 && used.length <= MAX_SIDE && (only !== undefined || sound.length > 2);
  if (sound.length < 2 || used.length === 1 || isMatrix) return all;
  const usable = sound.length > 2 ? sound.filter((column) => !isSerial(column)) : sound;
  const named = usable.find(({ name }) => NAMES.input.test(name));
  const whole = usable.filter((column) => column !== named && !notCounts(column));
  const target =
    whole.find(({ name }) => NAMES.target.test(name)) ?? whole.find((column) => !isSerial(column)) ?? whole[0];
  const others = usable.filter((column) => column !== target && !isSerial(column));
  const input = named ?? (others.length === 1 || only === 'input' ? others[0] : undefined);
  return columns.map((column) => {
    const operand = column === target ? 'target' : column === input && 'input';
    return operand && (only ?? operand) === operand ? ROLES[operand] : undefined;
  });
}

/** An array of [N, 2] or [2, N] holds both if just one list is whole numbers. Two `lines` of text do anyway, counts first. */
function splitPairs(array: Tensor, lines = false): [Operand, Tensor][] | undefined {
  const axis = array.shape.lastIndexOf(2);
  if (array.shape.length !== 2 || axis < 0 || array.shape[1] === 1) return undefined;
  const lists = range(2).map((at) => reshape(narrow(array, axis, at, 1), [-1]));
  const whole = lists.map((list) => list.to('float64').data.every((value) => !(value % 1)));
  if (whole[0] === whole[1] && !lines) return undefined;
  return lists.map((list, at) => [at === Math.max(0, whole.indexOf(true)) ? 'target' : 'input', list]);
}

function operandsOf(imported: Imported, only: Operand | undefined): [Operand, Tensor][] {
  if ('array' in imported) return (!only && splitPairs(imported.array)) || [[only ?? 'target', imported.array]];
  const { columns, roles } = imported;
  const twoLines = !only && columns[0]?.values.length === 2 && !roles.includes(ROLES.input);
  const pair = twoLines && roles.filter(Boolean).length > 2 && splitPairs(arrayOf(imported, ROLES.target), true);
  if (pair) return pair;
  return (['target', 'input'] as const)
    .filter((operand) => imported.roles.includes(ROLES[operand]))
    .map((operand) => {
      // A spreadsheet's column is a list. As [N, 1], it would be broadcast against the other list.
      const array = arrayOf(imported, ROLES[operand]);
      return [operand, array.shape[1] === 1 ? reshape(array, [-1]) : array];
    });
}

type Set = (patch: Patch<PoissonSettings>, side?: 'both', view?: string) => void;

/** Takes `only` one operand, or else counts with any predictions. What a grid cannot hold goes to the Counts tab. */
export function poissonImporter(set: Set, current: PoissonSettings, view: string, only?: Operand): Importer {
  const toGrid = (operands: [Operand, Tensor][], fromTable: boolean): void => {
    const entries = operands.map(([operand, array]): [Operand, Cells] => {
      const [cells, other] = [fitOperand(cellsOf(array)), current[operand === 'input' ? 'target' : 'input']];
      const pairsUp = fromTable && operands.length === 1 && other.shape.join() === `${cells.shape.join()},1`;
      return [operand, pairsUp ? { ...cells, shape: other.shape } : cells];
    });
    const given = Object.fromEntries(entries);
    const rank = Math.max(...operands.map(([, { shape }]) => shape.length));
    const follows = { counts: 'numbers', ...('input' in given && { predictions: 'numbers' }) };
    set({ ...given, ...follows, rank: rank > 2 ? rank : null }, 'both', 'numbers');
  };
  const toCounts = async (operands: [Operand, Tensor][], name = 'Pasted'): Promise<void> => {
    // Earlier predictions are for other counts, unless they were pasted for these.
    const patch: Record<string, string> = only && current.predictions !== 'numbers' ? {} : { predictions: 'constant' };
    for (const [operand, array] of operands) {
      const kind = operand === 'target' ? 'counts' : 'predictions';
      await adoptSource(kind, name, npyBlob(array));
      patch[kind] = OWN;
    }
    set(patch, 'both', 'counts');
  };
  return {
    name: only ?? 'both',
    roles: only === 'input' ? [ROLES.input, ROLES.target] : [ROLES.target, ROLES.input],
    propose: (table) => propose(table, only),
    async take(imported) {
      const operands = operandsOf(imported, only);
      const small = operands.every(([, { shape }]) => countOf(shape) <= MAX_OPERAND && withRank(shape, 2).length === 2);
      // Counts that have no predictions here are better served by the Counts tab, which gives them one for all.
      const unpaired = ([, array]: [Operand, Tensor]): boolean =>
        countOf(array.shape) !== current.input.data.length && !cellsOf(array).data.some((value) => value < 0);
      const alone = !only && operands.length === 1;
      if (small && view !== 'counts' && !(alone && operands.every(unpaired))) toGrid(operands, !('array' in imported));
      else await toCounts(operands, imported.name);
      return `Read ${operands.map(([operand, { shape }]) => `${formatShape(shape)} as ${operand}`).join(' and ')}.`;
    },
    ...(!only && {
      async takeImage(file: File) {
        const notices = await adoptSource('photo', file.name, file);
        set({ photo: OWN, counts: 'photo', predictions: 'constant' }, 'both', 'counts');
        return notices;
      },
    }),
  };
}
