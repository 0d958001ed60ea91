import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const DATA = fileURLToPath(new URL('data', import.meta.url));

export const casesIn = (folder) =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.npz'))
    .map((file) => path.basename(file, '.npz'));

export const readerOf = (folder) => (name) =>
  existsSync(path.join(folder, name)) ? readFileSync(path.join(folder, name)) : undefined;

/** The names in the manual's table, which the build writes from the importer's own. */
export function listedOperators() {
  const page = readFileSync(new URL('../../docs/models.md', import.meta.url), 'utf8');
  const cells = page.slice(page.indexOf('## Operators')).match(/^\| `.*?\|/gm);
  return cells.join('').match(/\w+/g);
}
