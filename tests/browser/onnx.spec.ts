import { expect, test } from '@playwright/test';
import { isolatedOrigin, plainOrigin } from '../../scripts/lib/server.mjs';
import { casesIn, DATA } from '../onnx/files.mjs';

for (const { title, origin, threads } of [
  { title: 'on one thread', origin: plainOrigin, threads: 1 },
  { title: 'on two threads in an isolated page', origin: isolatedOrigin, threads: 2 },
]) {
  test(`ONNX models match onnxruntime ${title}`, async ({ page }) => {
    const names = casesIn(DATA);
    await page.goto(origin);
    const outcome = await page.evaluate(
      async ({ names, threads, runner }) => {
        const [kernlet, { ofLargest, wrongOutputs }] = await Promise.all([import('kernlet'), import(runner)]);
        const chosen = await kernlet.init({ threads });
        const read = async (file: string) => {
          const response = await fetch(`/tests/onnx/data/${file}`);
          return response.ok ? response.arrayBuffer() : undefined;
        };
        const wrong = [];
        for (const name of names) wrong.push([name, await wrongOutputs(kernlet, name, read, ofLargest(1e-4))]);
        return { threads: chosen.threads, wrong };
      },
      { names, threads, runner: '/tests/onnx/cases.mjs' },
    );
    expect(names.length).toBeGreaterThan(10);
    expect(outcome).toEqual({ threads, wrong: names.map((name: string) => [name, []]) });
  });
}
