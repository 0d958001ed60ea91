// For the peers' model generator, which is a package of its own and so cannot import Kernlet by name.
import { readFileSync } from 'node:fs';
import path from 'node:path';

import { init, readSafetensors, type Tensor } from 'kernlet';

import { root } from '../../../scripts/lib/process.mjs';

export async function readWeights(file: string): Promise<Record<string, Tensor>> {
  await init();
  return readSafetensors(readFileSync(path.join(root, file))).tensors;
}
