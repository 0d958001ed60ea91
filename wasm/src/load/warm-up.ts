import { host, offer } from '../call/host.js';
import { Snapshotter } from '../call/snapshot.js';
import { Tensor } from '../tensor/tensor.js';

/** An engine compiles each function at its first use. This has it do those that read arguments, during the download. */
export function warmUp(): void {
  offer(new Snapshotter('init').arguments(['input', 'options'], [new Tensor(new Float32Array(1), [1]), { size: [1] }]));
  host.kind(host.key(0, 0));
  host.number(host.member(0, host.size(0) - 1));
  offer(undefined);
}
