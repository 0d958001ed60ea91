// How every page of Kernlet's starts.
import { init } from 'kernlet';

export async function start(threads: number): Promise<undefined> {
  const chosen = await init({ threads });
  if (chosen.threads !== threads) throw new Error(`Asked for ${threads} threads and got ${chosen.threads}.`);
}
