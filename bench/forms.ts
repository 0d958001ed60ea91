// The ways in which the package is called on a workload.
import type { Workload } from './workloads.ts';

/**
 * Plain tensors are copied in and out, pinned ones are not; a module keeps a convolution's weight packed. With `out`,
 * a plain call copies its result into an array that it is given, and makes no new one.
 */
export type Form = 'plain' | 'plain out' | 'pinned' | 'module plain' | 'module pinned';

export function formsOf({ op }: Workload): Form[] {
  if (op === 'convTranspose2d') return ['plain', 'plain out', 'pinned', 'module plain', 'module pinned'];
  return op === 'gridSample' || op.startsWith('adaptiveMaxPool2d')
    ? ['plain', 'plain out', 'pinned']
    : ['plain', 'pinned'];
}
