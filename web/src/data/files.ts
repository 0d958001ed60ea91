import { runJob } from '../worker/client';
import { keepOwnSource, type Source, type SourceKind } from './sources';

export const TABLE_FILES = '.csv,.tsv,.txt';
export const NUMBER_FILES = `.npy,${TABLE_FILES}`;

const CHECKS = {
  photo: 'checkPhoto',
  counts: 'checkCounts',
  predictions: 'checkPredictions',
  table: 'checkTable',
} as const;
const MAX_MEGABYTES = 200;
const MAX_TEXT_MEGABYTES = 30;

export const isText = (file: File): boolean => /\.(csv|tsv|txt)$/i.test(file.name) || file.type.startsWith('text/');
export const isArray = (file: File): boolean => /\.np[yz]$/i.test(file.name);
export const isModel = (file: File): boolean => /\.onnx$/i.test(file.name);

export function checkSize(bytes: number, megabytes = MAX_MEGABYTES): void {
  if (bytes > megabytes * 2 ** 20) throw new Error(`It is too large: the limit is ${megabytes} MB.`);
}

export const checkTextSize = (bytes: number): void => checkSize(bytes, MAX_TEXT_MEGABYTES);

export async function readText(file: File): Promise<string> {
  checkTextSize(file.size);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('This is not UTF-8 text. Save it as UTF-8: in a spreadsheet, as “CSV UTF-8”.');
  }
}

/** Has the worker read `source`, and only then makes it the visitor's own photo or data. Gives its notices. */
export async function keepIfSound(kind: SourceKind, source: Source): Promise<string> {
  const contents = await runJob(CHECKS[kind], source);
  keepOwnSource(kind, { ...source, contents });
  return contents.notices.join(' ');
}

export function adoptSource(kind: SourceKind, name: string, content: Blob, more?: Partial<Source>): Promise<string> {
  const url = URL.createObjectURL(content);
  return keepIfSound(kind, { ...more, name, url }).catch((error: unknown) => {
    URL.revokeObjectURL(url);
    throw error;
  });
}

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
