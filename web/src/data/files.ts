import { readNpy, writeNpy, type Tensor } from 'kernlet';
import { runJob } from '../worker/client';
import { countOf, toCells, toTensor, type Cells } from './cells';
import { formatShape, messageOf } from './format';
import { parseNumbers, type Commas, type ParsedNumbers } from './parse-numbers';
import { keepOwnSource, type SourceKind } from './sources';

export const NUMBER_FILES = '.npy,.csv,.tsv,.txt';
export const ANY_FILE = `image/*,${NUMBER_FILES}`;
export const TABLE_FILES = '.csv,.tsv,.txt';

const CHECKS = { photo: 'checkPhoto', counts: 'checkCounts', table: 'checkTable' } as const;
const MAX_BYTES = 200 * 2 ** 20;
const MAX_CELLS = 4096;

const isText = (file: File): boolean => /\.(csv|tsv|txt)$/i.test(file.name);
const isArray = (file: File): boolean => isText(file) || /\.np[yz]$/i.test(file.name);

function checkSize(file: File): void {
  if (file.size === 0) throw new Error('The file is empty.');
  if (file.size > MAX_BYTES) throw new Error(`The file is too large: the limit is ${MAX_BYTES / 2 ** 20} MB.`);
}

/** Runs `open`, and puts the file's name before whatever it refuses. */
export async function naming<T>(file: File, open: () => Promise<T>): Promise<T> {
  try {
    checkSize(file);
    return await open();
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}`, { cause: error });
  }
}

/** The numbers of a .npy or text file, for an editable grid. */
export async function readCells(file: File, commas?: Commas): Promise<ParsedNumbers> {
  if (isText(file)) return parseNumbers(await file.text(), commas);
  const array = readNpy(new Uint8Array(await file.arrayBuffer()));
  if (countOf(array.shape) <= MAX_CELLS) return { cells: toCells(array) };
  throw new RangeError(`The shape ${formatShape(array.shape)} is too large for a grid of numbers.`);
}

export const npyBlob = (array: Tensor): Blob => new Blob([new Uint8Array(writeNpy(array))]);

/** Has the worker read `content`, and only then makes it the visitor's own photo or data. Gives its notices. */
export async function adoptSource(kind: SourceKind, name: string, content: Blob): Promise<readonly string[]> {
  const source = { name, url: URL.createObjectURL(content) };
  try {
    const notices = await runJob(CHECKS[kind], source);
    keepOwnSource(kind, source);
    return notices;
  } catch (error) {
    URL.revokeObjectURL(source.url);
    throw error;
  }
}

export interface OpenedFile {
  /** The numbers, if they went to a grid. Otherwise the file is now the visitor's own source. */
  readonly cells?: Cells;
  readonly notices: readonly string[];
}

/** Arrays that `fitsGrid` accepts become cells; all else becomes the own source of `kind`. */
export function openFile(file: File, kind: SourceKind, fitsGrid: (cells: Cells) => boolean): Promise<OpenedFile> {
  return naming(file, async () => {
    const parsed = kind !== 'table' && isArray(file) ? await readCells(file).catch(unlessTooLarge) : undefined;
    const notices = parsed?.notice ? [parsed.notice] : [];
    if (parsed && fitsGrid(parsed.cells)) return { cells: parsed.cells, notices };
    const content = parsed && isText(file) ? npyBlob(toTensor(parsed.cells)) : file;
    return { notices: [...notices, ...(await adoptSource(kind, file.name, content))] };
  });
}

function unlessTooLarge(error: unknown): undefined {
  if (!(error instanceof RangeError)) throw error;
  return undefined;
}

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
