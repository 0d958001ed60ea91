// Each binary comes in two builds. The one with relaxed SIMD has fused multiply-adds, and is much the faster.
import type { Native } from '../native.js';
import { hasRelaxedSimd } from './engine.js';

/** The file `name` in the folder of `url`. */
export const beside = (url: string, name: string): string => url.replace(/[^/\\?#]*(?=[?#]|$)/, name);

/**
 * Starts the relaxed build if the engine has that feature, the file is there, and the processor has the instruction: one
 * that lacks it would round each product, which the kernels do not expect. Otherwise it starts the other.
 */
export async function startBest(
  relaxed: (() => Promise<Native>) | undefined,
  plain: () => Promise<Native>,
): Promise<Native> {
  // A site may serve the plain build alone. Any other failure comes again from that, with its message.
  const native = relaxed && hasRelaxedSimd() ? await relaxed().catch(() => undefined) : undefined;
  return native?._kernels_are_exact() ? native : plain();
}
