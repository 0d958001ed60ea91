import { host, offer } from './host.js';
import { Snapshotter } from './snapshot.js';
import { Tensor } from './tensor.js';

/** An engine compiles each function at its first use. This has it do those that read arguments, during the download. */
export function warmUp(): void {
  const args = { input: new Tensor(new Float32Array(1), [1]), options: { size: [1] } };
  offer(new Snapshotter('init').record(args, Object.keys(args)));
  host.kind(host.key(0, 0));
  host.number(host.member(0, host.size(0) - 1));
  offer(undefined);
}
