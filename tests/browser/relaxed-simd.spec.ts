import { expect, test } from '@playwright/test';
import { isolatedOrigin, plainOrigin } from '../../scripts/lib/server.mjs';

// With x = 1 + 2^-12, rounding x * x loses 2^-24. A fused x * x - x * x rounds only the first product, and shows that.
const [FUSED, UNFUSED] = [2 ** -24, 0];

const convolve = async ({ threads, channels }) => {
  const { cat, init, convTranspose2d, full } = await import('kernlet');
  await init({ threads });
  const x = 1 + 2 ** -12;
  const [input, weight] = [full([64, 2, 256, 7], x), cat([x, -x].map((value) => full([1, channels, 1, 1], value)))];
  const values = new Set();
  // Several calls, so that every thread has taken part.
  for (let call = 0; call < 20; call++) {
    for (const value of convTranspose2d(input, weight).data) values.add(Math.abs(value));
  }
  return [...values];
};

for (const [threads, origin] of [
  [1, plainOrigin],
  [2, isolatedOrigin],
] as const) {
  test(`convolutions fuse their multiply-adds on each of ${threads} threads`, async ({ page }) => {
    await page.goto(origin);
    for (const channels of [3, 4]) expect(await page.evaluate(convolve, { threads, channels })).toEqual([FUSED]);
  });
}

test('every number of rows, vectors and taps gives the exact sums', async ({ page }) => {
  await page.goto(plainOrigin);
  const wrong = await page.evaluate(async () => {
    const { init, convTranspose2d } = await import('kernlet');
    await init();
    const wholes = (...shape) => {
      const length = shape.reduce((count, size) => count * size);
      return { data: Float32Array.from({ length }, (_, at) => ((at * at + length) % 17) - 8), shape };
    };
    const isRight = (inputs, outputs, height) => {
      // Rows narrower than a run keep few channels away from the depthwise loop.
      const cells = 7 * height;
      const [input, weight, bias] = [wholes(1, inputs, height, 7), wholes(inputs, outputs, 1, 1), wholes(outputs)];
      return convTranspose2d(input, weight, { bias }).data.every((got, at) => {
        const [output, cell] = [Math.floor(at / cells), at % cells];
        let sum = bias.data[output];
        for (let i = 0; i < inputs; i++) sum += input.data[i * cells + cell] * weight.data[i * outputs + output];
        return got === sum;
      });
    };
    const found = [];
    for (const inputs of [1, 4, 7, 301]) {
      for (let outputs = 1; outputs <= 9; outputs++) {
        for (let height = 1; height <= 16; height++) {
          if (!isRight(inputs, outputs, height)) found.push([inputs, outputs, height]);
        }
      }
    }
    return found;
  });
  expect(wrong).toEqual([]);
});

// Threads cut a tile into bands, whose runs then fall to other loops.
test('fused sums have the same bits on any number of threads', async ({ page }) => {
  const resultsOn = async (count) => {
    await page.goto(isolatedOrigin);
    return page.evaluate(async (threads) => {
      const { init, convTranspose2d } = await import('kernlet');
      const chosen = await init({ threads });
      const waves = (...shape) => {
        const length = shape.reduce((product, size) => product * size);
        return { data: Float32Array.from({ length }, (_, at) => Math.sin(at)), shape };
      };
      const digests = [];
      for (const outputs of [1, 2, 3, 7, 32]) {
        const { data } = convTranspose2d(waves(1, 200, 13, 8), waves(200, outputs, 4, 4), { stride: 2, padding: 1 });
        digests.push(new Uint8Array(await crypto.subtle.digest('SHA-256', data as Float32Array<ArrayBuffer>)).join());
      }
      return { ...chosen, digests };
    }, count);
  };
  const alone = await resultsOn(1);
  for (const threads of [2, 3]) expect(await resultsOn(threads)).toEqual({ ...alone, threads });
});

test('the loss notices one unusual value in any place, and leaves its neighbours right', async ({ page }) => {
  await page.goto(plainOrigin);
  const wrong = await page.evaluate(async () => {
    const { init, poissonNllLoss } = await import('kernlet');
    await init();
    const shape = [37];
    const ramp = (step) => Float32Array.from({ length: shape[0] }, (_, at) => (at + 1) * step);
    const counts = ramp(0.25);
    const mistakes = (rates, logInput, full) => {
      const options = { logInput, full, eps: 0, reduction: 'none' };
      const { data } = poissonNllLoss({ data: rates, shape }, { data: counts, shape }, options);
      return [...data].flatMap((got, at) => {
        const [x, t] = [rates[at], counts[at]];
        const terms = logInput ? [Math.exp(x), -t * x] : [x, -t * Math.log(x)];
        if (full && t > 1) terms.push(t * Math.log(t), -t, Math.log(2 * Math.PI * t) / 2);
        const want = Math.fround(terms.reduce((sum, term) => sum + term));
        const bound = 4 * 2 ** -23 * terms.reduce((sum, term) => sum + Math.abs(term), 0);
        const right = Number.isFinite(want) ? Math.abs(got - want) <= bound : Object.is(got, want);
        return right ? [] : [`${JSON.stringify(options)} of ${x} and ${t}: ${got} for ${want}`];
      });
    };
    return [...counts.keys()].flatMap((place) =>
      [1, 88.5, 95, -100, 1e-42, 0, NaN].flatMap((value) => {
        const rates = ramp(0.1).fill(value, place, place + 1);
        return [false, true].flatMap((full) => [...mistakes(rates, true, full), ...mistakes(rates, false, full)]);
      }),
    );
  });
  expect(wrong).toEqual([]);
});

test('an engine without relaxed SIMD never asks for that build', async ({ page }) => {
  await page.addInitScript(() => {
    const validate = WebAssembly.validate.bind(WebAssembly);
    // 253, 133, 2 is f32x4.relaxed_madd.
    WebAssembly.validate = (bytes) => !String(bytes as Uint8Array).includes('253,133,2') && validate(bytes);
  });
  const binaries = [];
  page.on('request', (request) => request.url().endsWith('.wasm') && binaries.push(request.url().split('/').at(-1)));
  await page.goto(plainOrigin);
  expect(await page.evaluate(convolve, { threads: 1, channels: 4 })).toEqual([UNFUSED]);
  expect(binaries).toEqual(['kernlet.wasm']);
});

for (const [threads, origin] of [
  [1, plainOrigin],
  [2, isolatedOrigin],
] as const) {
  test(`a site that serves only the plain build works on ${threads} threads`, async ({ page }) => {
    await page.route('**/*relaxed.wasm', (route) => route.fulfill({ status: 404 }));
    await page.goto(origin);
    expect(await page.evaluate(convolve, { threads, channels: 4 })).toEqual([UNFUSED]);
  });
}
