// Generated models are kept in the toolchain's cache, named after what they are made from, so checkouts share them.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';

import { cacheFolder } from '../../scripts/lib/prefix.mjs';
import { root } from '../../scripts/lib/process.mjs';

/** From the root of the checkout, which makes it their address too. */
export const GENERATED = '/build/bench/generated';

export function linkGenerated(): void {
  const [link, target] = [path.join(root, GENERATED), path.join(cacheFolder, 'bench')];
  for (const folder of [path.dirname(link), target]) mkdirSync(folder, { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(target, link, 'junction');
}

/** `sources` are files of bench/. */
export function digest(sources: string[], more = ''): string {
  const hash = createHash('sha256').update(more);
  for (const source of sources) hash.update(readFileSync(path.join(root, 'bench', source)));
  return hash.digest('hex').slice(0, 12);
}
