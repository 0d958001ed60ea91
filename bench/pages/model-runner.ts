// What the pages that run a model share.
import { fetchBytes, npyFloats } from '../lib/bytes.ts';
import type { Runner } from './harness.ts';

/** Fetches the model and its input, and times `load` alone. */
export async function modelRunner(
  [file = '', inputFile = '']: string[],
  load: (model: Uint8Array<ArrayBuffer>, input: Float32Array<ArrayBuffer>) => Runner | Promise<Runner>,
  reorder = (input: Float32Array<ArrayBuffer>) => input,
): Promise<Runner> {
  const [model, input] = [await fetchBytes(file), reorder(npyFloats(await fetchBytes(inputFile)))];
  const began = performance.now();
  const runner = await load(model, input);
  return { ...runner, loadMs: performance.now() - began };
}
