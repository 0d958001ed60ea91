// The allocator of each binary, at the top of its 4 GiB.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inFreshProcess } from './support.mjs';

for (const threads of [1, 2]) {
  const run = (body) =>
    inFreshProcess(`
      import * as k from 'kernlet';
      await k.init({ threads: ${threads} });
      const MiB = 2 ** 20;
      /** Null if there is no room. */
      const pinFull = (bytes, value) => {
        try {
          return k.scope(() => k.pin(k.full([Math.ceil(bytes / 4)], value, 'int32')));
        } catch (error) {
          if (error instanceof k.KernletError && error.message.includes('out of memory')) return null;
          throw error;
        }
      };
      const holds = (t, value, length = t.shape[0], start = 0) =>
        k.scope(() => k.narrow(t, 0, start, length).data.every((element) => element === value));
      console.log(JSON.stringify((() => { ${body} })()));`);

  test(`${threads} thread(s): a request that does not fit harms nothing beside a hole high in the heap`, async () => {
    const found = await run(`
      const large = [1, 2, 3, 4, 5].map((value) => pinFull(512 * MiB, value));
      const [hole, small] = [6, 7].map((value) => pinFull(32 * MiB, value));
      hole.dispose();
      const refused = pinFull(1800 * MiB, 8) === null;
      const intact = holds(small, 7) && large.every((t, index) => holds(t, index + 1, 1000));
      return [refused, intact, holds(pinFull(32 * MiB, 9), 9)];`);
    assert.deepEqual(found, [true, true, true]);
  });

  test(`${threads} thread(s): random requests near 4 GiB never overlap, and all their room comes back`, async () => {
    const found = await run(`
      let state = 1;
      const random = () => (state = (state * 48271) % (2 ** 31 - 1)) / 2 ** 31;
      const ballast = [1, 2, 3].map(() => k.scope(() => k.pin(k.zeros([1150 * MiB], 'uint8'))));
      const live = [];
      let [refusals, damaged] = [0, 0];
      const drop = (index) => {
        const [[t, value]] = live.splice(index, 1);
        const length = Math.min(t.shape[0], 64);
        damaged += ![0, (t.shape[0] - length) >> 1, t.shape[0] - length].every((at) => holds(t, value, length, at));
        t.dispose();
      };
      for (let value = 1; value <= 400; value++) {
        const t = pinFull(2 ** (random() < 0.6 ? 22 + 6 * random() : 2 + 29 * random() * 0.99), value);
        if (t) live.push([t, value]);
        else refusals++;
        if (live.length > 0 && (!t || random() < 0.3)) drop(Math.floor(random() * live.length));
      }
      const heapGiB = k.memory().heapBytes / 2 ** 30;
      while (live.length > 0) drop(0);
      for (const t of ballast) t.dispose();
      return { refused: refusals > 10, high: heapGiB > 3.9, damaged, whole: pinFull(1100 * MiB, 1) !== null };`);
    assert.deepEqual(found, { refused: true, high: true, damaged: 0, whole: true });
  });

  test(`${threads} thread(s): small pins between ever larger calls do not fragment the heap`, async () => {
    const heapMiB = await run(`
      for (let index = 0; index < 200; index++) {
        const image = k.tensor(new Float32Array((1000 + 5 * index) ** 2), [1, 1, 1000 + 5 * index, 1000 + 5 * index]);
        k.scope(() => k.pin(k.interpolate(image, { size: [224, 224] })));
      }
      return k.memory().heapBytes / MiB;`);
    // 38 MiB of pins, and 15 for the largest image.
    assert.ok(heapMiB < 2 * (38 + 15), `${heapMiB} MiB`);
  });
}
