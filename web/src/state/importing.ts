// The one way in for a visitor's numbers, whether they are pasted, dropped or picked.
import { signal } from '@preact/signals';
import { readNpy, type Tensor } from 'kernlet';
import { countOf, MAX_SIDE, toCells, type Cells } from '../data/cells';
import { allAs, joinColumns, numbersOf, type Roles } from '../data/columns';
import { checkSize, checkTextSize, isArray, isModel, isText, readText } from '../data/files';
import { formatShape, messageOf } from '../data/format';
import { parseList } from '../data/parse-numbers';
import { readTable, type Column, type Reading, type Table } from '../data/table';
import { notify } from './notices';

/** An array, or a table with the visitor's roles for its columns. `name` is that of its file, if it has one. */
export type Imported = { readonly name?: string | undefined } & (
  { readonly array: Tensor; readonly file?: File } | { readonly columns: readonly Column[]; readonly roles: Roles }
);

/** A place that takes the visitor's data. Its functions throw to refuse, and give what there is to tell. */
export interface Importer {
  /** Completes “Paste …”. */
  readonly name: string;
  /** What a table's column can be. An array has the first role. */
  readonly roles: readonly [string, ...string[]];
  /** The role that only one column can have. */
  readonly single?: string;
  /** By default, each column of numbers has the first role. */
  readonly propose?: (table: Table) => Roles;
  readonly take: (imported: Imported) => string | Promise<string>;
  readonly takeImage?: (file: File) => Promise<string>;
}

/** What the import dialog shows, while it is open. */
export const importing = signal<{ importer: Importer; text: string; name?: string; problem?: string } | null>(null);

/** How many files are on their way in. Meanwhile, the page's results are about to be replaced. */
export const opening = signal(0);

/** The array, or the columns of `role` side by side. */
export function arrayOf(imported: Imported, role: string): Tensor {
  if ('array' in imported) return imported.array;
  return joinColumns(imported.columns.filter((_, at) => imported.roles[at] === role));
}

const MAX_CELLS = 4096;

export function cellsOf(array: Tensor): Cells {
  if (countOf(array.shape) > MAX_CELLS) {
    throw new Error(`The shape ${formatShape(array.shape)} is too large for a grid of numbers.`);
  }
  const cells = toCells(array);
  const huge = cells.data.find((value) => Number.isFinite(value) && !Number.isFinite(Math.fround(value)));
  if (huge !== undefined) throw new Error(`${huge} is too large for float32.`);
  return cells;
}

/** For a grid of numbers. `accept` throws to refuse them. `ifLarge` says where an array that is too large can go. */
export const gridImporter = (name: string, accept: (cells: Cells) => void, ifLarge?: string): Importer => ({
  name,
  roles: [name],
  take(imported) {
    const array = arrayOf(imported, name);
    try {
      accept(cellsOf(array));
    } catch (error) {
      const large = array.shape.length > 1 && array.shape.some((size) => size > MAX_SIDE);
      throw ifLarge && large ? new Error(`${messageOf(error)} ${ifLarge}`) : error;
    }
    return `Read ${formatShape(array.shape)} as ${name}.`;
  },
});

export const proposedRoles = ({ propose, roles }: Importer, table: Table): Roles =>
  propose?.(table) ?? allAs(table, roles[0]);

/** Text in brackets is an array, and any other a table. */
export function readPasted(text: string, reading?: Reading): { array: Tensor } | { table: Table } {
  checkTextSize(text.length);
  const list = parseList(text);
  return list ? { array: numbersOf(Float64Array.from(list.data), list.shape) } : { table: readTable(text, reading) };
}

/** Runs an import, and tells how it went: a failure in the dialog, if that is open. Gives whether it worked. */
export async function report(name: string | undefined, work: () => Promise<string | undefined>): Promise<boolean> {
  opening.value++;
  try {
    const told = await work();
    if (told === undefined) return true;
    importing.value = null;
    notify(`${name ? `Opened ${name}. ` : ''}${told}`.trim());
    return true;
  } catch (error) {
    const problem = `${name ? `${name}: ` : ''}${messageOf(error)}`;
    if (importing.value) importing.value = { ...importing.value, problem };
    else notify(problem, 'error');
    return false;
  } finally {
    opening.value--;
  }
}

export const deliver = (importer: Importer, imported: Imported): Promise<boolean> =>
  report(imported.name, async () => importer.take(imported));

/** An array or an image goes straight in. Text goes to the dialog. */
export function openFile(importer: Importer, file: File): void {
  const { name } = file;
  void report(name, async () => {
    if (file.size === 0) throw new Error('The file is empty.');
    if (isModel(file)) throw new Error('Models open on the page “Your model”.');
    if (/\.npz$/i.test(name))
      throw new Error('This page takes one array. Save it with np.save, and open the .npy file.');
    checkSize(file.size);
    if (isArray(file)) return importer.take({ name, file, array: readNpy(await file.arrayBuffer()) });
    if (importer.takeImage && !isText(file)) return importer.takeImage(file);
    if (file.type.startsWith('image/')) throw new Error(`A picture cannot be used as ${importer.name}.`);
    importing.value = { importer, name, text: await readText(file) };
    return undefined;
  });
}

/** Bare numbers go straight in. Whatever leaves room for doubt, or is refused, goes to the dialog. */
export async function pasteText(importer: Importer, text: string): Promise<void> {
  try {
    const read = readPasted(text);
    const imported = 'array' in read ? read : { ...read.table, roles: proposedRoles(importer, read.table) };
    if ('array' in imported || isBare(imported)) {
      notify(await importer.take(imported));
      return;
    }
    importing.value = { importer, text };
  } catch (error) {
    importing.value = { importer, text, problem: messageOf(error) };
  }
}

const isBare = ({ header, commas, summary, rows, used, columns, roles }: Table & { roles: Roles }): boolean =>
  !(header || commas || summary) &&
  used.length === rows.length &&
  roles.every((role) => role && role === roles[0]) &&
  columns.every(({ twoWays, values }) => !twoWays && !values.includes(NaN));
