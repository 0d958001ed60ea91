import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseCases } from './replay.mjs';

const committed = fileURLToPath(new URL('data', import.meta.url));

/** The names of a folder's data files, without their endings. */
export function dataFiles(folder = committed) {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .map((file) => path.basename(file, '.json'));
}

export function readCases(name, folder = committed) {
  const stem = path.join(folder, name);
  return parseCases(readFileSync(`${stem}.json`, 'utf8'), readFileSync(`${stem}.bin`));
}
