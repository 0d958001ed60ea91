import { expect, test } from '@playwright/test';
import { isolatedOrigin, plainOrigin } from '../../scripts/lib/server.mjs';
import { dataFiles } from '../golden/files.mjs';

for (const { title, origin, threads } of [
  { title: 'on one thread', origin: plainOrigin, threads: 1 },
  { title: 'on two threads in an isolated page', origin: isolatedOrigin, threads: 2 },
]) {
  test(`the golden data replays ${title}`, async ({ page }) => {
    await page.goto(origin);
    const outcome = await page.evaluate(
      async ({ names, threads, runner }) => {
        const [kernlet, { parseCases, replay }] = await Promise.all([import('kernlet'), import(runner)]);
        const chosen = await kernlet.init({ threads });
        const cases = [];
        for (const name of names) {
          const [text, bytes] = await Promise.all([
            fetch(`/tests/golden/data/${name}.json`).then((response) => response.text()),
            fetch(`/tests/golden/data/${name}.bin`).then((response) => response.arrayBuffer()),
          ]);
          cases.push(...parseCases(text, new Uint8Array(bytes)));
        }
        return { threads: chosen.threads, count: cases.length, failures: replay(kernlet, cases).failures };
      },
      { names: dataFiles(), threads, runner: '/tests/golden/replay.mjs' },
    );
    expect(outcome.threads).toBe(threads);
    expect(outcome.count).toBeGreaterThan(0);
    expect(outcome.failures).toEqual([]);
  });
}

test('a Float16Array is widened', async ({ page }) => {
  await page.goto(plainOrigin);
  const found = await page.evaluate(async () => {
    const { init, relu, tensor } = await import('kernlet');
    await init();
    const data = Reflect.get(globalThis, 'Float16Array').of(1.5, -2, 65504);
    return [tensor(data), relu({ data, dims: [3], type: 'float16' })].map((t) => [t.dtype, t.toArray()]);
  });
  expect(found).toEqual([
    ['float32', [1.5, -2, 65504]],
    ['float32', [1.5, 0, 65504]],
  ]);
});
