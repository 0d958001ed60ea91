// Runs the code that the pages offer, and compares what it prints with what they show.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { root } from '../../../scripts/lib/process.mjs';
import { referencePython } from '../../../scripts/lib/references.mjs';
import * as naive from './naive';
import { compileCpp, run } from './programs';
import { cells, choose, expect, expectClose, forEachPreset, open, PAGES, resultOf, test, valuesOf } from './support';

const WITH_ZEROS = [0, 1, 0, 4, 7];
const PIXELS = Array.from({ length: 64 }, (_, at) => (at % 3 === 0 ? 0 : (97 * at * at) % 256)).join();

/** Beyond the presets: the options and values that change how code is written. */
const VARIANTS = [
  ['grid-sample', 'preset=taps&points=1x2x2:0.1,-0.35,1.5,1e-7&mode=bicubic'],
  ['conv-transpose', 'preset=groups&bias=2:0.5,-1&stride=1,2&dilation=2,1'],
  ['adaptive-max-pool', 'preset=ties-and-nan&outputSize=none,3&input=1x3:-inf,1e30,nan'],
  ['poisson-loss', 'preset=broadcast&reduction=none&logInput=false&eps=0.25'],
  ['quantized-concat', 'preset=equal&dtype=int32&concatDim=0&firstMin=-0.3'],
  // Pixel values, whose rounding is 255 times that of the presets'.
  ['grid-sample', `preset=taps&mode=bicubic&size=8,8&input=8x8:${PIXELS}`],
  ['conv-transpose', `preset=stamps&input=1x8x8:${PIXELS}&weight=1x1x3x3:0.1,-0.7,0.3,0.9,-1.1,0.2,0.3,0.6,-0.6`],
];

const GRADIENTS = [
  ['grid-sample', 'preset=taps&size=2,2&gradOutput=1x2x2:1,-2,0.5,3'],
  ['grid-sample', 'preset=taps&points=1x2x2:0.1,-0.35,0.6,0.2&mode=bicubic'],
  ['conv-transpose', 'preset=stamps'],
  ['conv-transpose', 'preset=groups&bias=2:0.5,-1'],
  ['adaptive-max-pool', 'preset=wins-twice&gradOutput=1x1x2:1,-4'],
  ['poisson-loss', 'preset=full'],
  ['poisson-loss', 'preset=broadcast&reduction=none'],
  ['poisson-loss', `preset=full&target=5:${WITH_ZEROS.join()}`],
  ['grid-sample', `preset=taps&mode=bicubic&size=8,8&input=8x8:${PIXELS}`],
];

/** Grid sampling's Photo tab: the link, and the reference's settings. */
const WARPS: [string, Parameters<typeof naive.warp>[1]][] = [
  ['preset=shift', { shiftX: 0.5 }],
  ['preset=shear', { rotate: 30 }],
  ['preset=shear&side=b', { rotate: 30, keepAspect: true }],
  ['preset=aliasing', { zoom: 0.15, padding: 'reflection' }],
  ['preset=swirl', { swirl: 2.5, lens: 0.3, padding: 'reflection' }],
  ['preset=shift&flow=1x4:0.25,0.4,0.5,0.5', { shiftX: 0.5, flow: [[0.25, 0.4, 0.5, 0.5]] }],
  [
    'preset=shift&rotate=-20&keepAspect=true&swirl=-6&lens=-0.5&flow=2x4:0.25,0.4,0.5,0.5,1,0,0.3,0.2',
    {
      shiftX: 0.5,
      rotate: -20,
      keepAspect: true,
      swirl: -6,
      lens: -0.5,
      flow: [
        [0.25, 0.4, 0.5, 0.5],
        [1, 0, 0.3, 0.2],
      ],
    },
  ],
];

const RAMP = [0, 40, 80, 120, 160, 200, 230, 255];

/** The other photo and count tabs: the link, and what their code prints. For a photo's call, that is a shape. */
const LARGE: [string, string, number[]][] = [
  ['adaptive-max-pool', 'preset=photo', [1, 3, 75, 112]],
  ['adaptive-max-pool', 'preset=photo&photo=coffee&photoSize=none,7', [1, 3, 720, 7]],
  // Of 300 × 451. The padding is more than the Numbers tab's input could lose.
  ['conv-transpose', 'preset=checkerboard-photo&padding=20,1', [1, 3, 299 * 2 - 40 + 4, 902]],
  // The stand-in's eight counts add up to 23.
  ['poisson-loss', 'preset=visits&prediction=1.5', [Math.exp(1.5) - (1.5 * 23) / 8]],
  ['quantized-concat', 'preset=banding&concatDim=7', [...RAMP.map((code) => Math.round(code / 100)), ...RAMP]],
];

/** The numbers that stand in for the photo in the code. */
async function standInOf(page: Page): Promise<naive.Planes> {
  await choose(page, 'JavaScript');
  const code = await page.getByRole('group', { name: 'Code' }).textContent();
  const [[rows]] = JSON.parse(/input = tensor\(([^)]+)\)/.exec(code)[1]);
  return { channels: 1, height: rows.length, width: rows[0].length, at: (_, y, x) => rows[y][x] };
}

/** Each gradient on the page. The grid's is drawn as a plane of x and one of y, and printed point by point. */
async function gradientsOf(page: Page) {
  const names = await page
    .locator('[data-grid^="gradient of"]')
    .evaluateAll((all) => all.map((grid) => grid.dataset.grid));
  const paired = (planes: number[]) => planes.map((_, at) => planes[(at >> 1) + ((at % 2) * planes.length) / 2]);
  return Promise.all(
    names.map(async (name) => (name.endsWith('grid') ? paired(await valuesOf(page, name)) : valuesOf(page, name))),
  );
}

// Inside the package, so that 'kernlet' resolves as it does for a user.
const folder = path.join(root, 'build/playground-snippets');
const snippets: { name: string; shown: number[][]; JavaScript: string; 'C++': string; Python: string }[] = [];

function write(name: string, text: string) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** `printed` has a line of numbers for each tensor that a snippet shows. */
function expectShown(printed: string, chosen = snippets) {
  const lines = printed.trim().split('\n');
  expect(lines).toHaveLength(chosen.flatMap(({ shown }) => shown).length);
  const toNumber = (word: string) => Number(word.replace(/inf$/, 'Infinity'));
  const numbers = lines.map((line) => line.trim().split(' ').map(toNumber));
  return chosen.map(({ name, shown }) => {
    const own = numbers.splice(0, shown.length);
    // Pixel values are compared from 0 to 1, as the presets' numbers are of about that size.
    const scaled = (values: number[]) => values.map((value) => (name.includes(PIXELS) ? value / 255 : value));
    shown.forEach((values, index) => expectClose(scaled(own[index]), scaled(values), name));
    return own.flat();
  });
}

/** With `full`, PyTorch's gradient of a count of 0 is NaN. */
function withTorchNaN(snippet: (typeof snippets)[number]) {
  if (!snippet.name.includes(WITH_ZEROS.join())) return snippet;
  const [input, target] = snippet.shown;
  return { ...snippet, shown: [input, target.map((value, at) => (WITH_ZEROS[at] === 0 ? NaN : value))] };
}

test.describe.configure({ mode: 'serial', timeout: 600_000 });

test('every preset offers code in three languages', async ({ page }) => {
  mkdirSync(folder, { recursive: true });
  const collect = async (name: string, shown?: number[][]) => {
    if (!shown && (await cells(page, 'output').count()) === 0) return;
    const snippet = { name, shown: shown ?? [await resultOf(page)] };
    for (const language of ['JavaScript', 'C++', 'Python']) {
      await choose(page, language);
      snippet[language] = await page.getByRole('group', { name: 'Code' }).textContent();
    }
    expect(snippet.Python).toMatch(/assert_(close|array_equal)/);
    snippets.push(snippet);
  };
  for (const route of PAGES) {
    await open(page, route);
    await forEachPreset(page, (id) => collect(`${route}?preset=${id}`));
  }
  for (const [route, query] of VARIANTS) {
    await open(page, route, query);
    await expect(page.locator('.notice, .error')).toHaveCount(0);
    await collect(`${route}?${query}`);
  }
  for (const [route, query] of GRADIENTS) {
    await open(page, route, `${query}&view=gradient`);
    await expect(page.locator('.notice, .error')).toHaveCount(0);
    await collect(`${route}?${query}&view=gradient`, await gradientsOf(page));
  }
  for (const [route, query, printed] of LARGE) {
    await open(page, route, query);
    await collect(`${route}?${query}`, [printed]);
  }
  for (const [query, settings] of WARPS) {
    await open(page, 'grid-sample', query);
    await expect(page.locator('.notice, .error')).toHaveCount(0);
    const expected = naive.valuesOf(naive.warp(await standInOf(page), settings));
    await collect(`grid-sample?${query}`, [[...expected]]);
  }

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${snippets.at(-1).Python}\n`);
});

test('the JavaScript runs, and prints what is shown', () => {
  snippets.forEach((snippet, index) => write(`${index}.mjs`, snippet.JavaScript));
  const all = write('all.mjs', snippets.map((_, index) => `await import('./${index}.mjs');`).join('\n'));
  expectShown(run(process.execPath, [all]));
});

test('the C++ compiles, and prints what is shown', async () => {
  // One program for all: the library's headers are then parsed once.
  const parts = snippets.map((snippet, index) => {
    // Only the real main may leave out its return statement.
    write(`${index}.inc`, snippet['C++'].replace(/}$/, 'return 0; }'));
    return `#define main snippet_${index}\n#include "${index}.inc"\n#undef main`;
  });
  const calls = snippets.map((_, index) => `snippet_${index}(); std::puts("");`);
  const source = write('all.cpp', `${parts.join('\n')}\nint main() {\n${calls.join('\n')}\n}\n`);

  expectShown(run(await compileCpp(source), []));
});

test('the Python passes its own assert in PyTorch and TensorFlow', async () => {
  test.skip(!process.env.KERNLET_REFERENCES, 'Set KERNLET_REFERENCES=1 to install and run the real references.');
  const lines = [];
  for (const reference of ['torch', 'tensorflow']) {
    const chosen = snippets.filter(({ Python }) => Python.includes(`import ${reference}`));
    const files = chosen.map(({ Python }, index) => write(`${reference}_${index}.py`, Python));
    const printed = run(await referencePython(reference), [
      '-s',
      path.join(import.meta.dirname, 'run_snippets.py'),
      ...files,
    ]);
    const results = expectShown(printed, chosen.map(withTorchNaN));
    lines.push(
      ...chosen.map(({ name }, index) => `${JSON.stringify(name)}: ${JSON.stringify(results[index].map(String))}`),
    );
  }
  writeFileSync(new URL('recorded.json', import.meta.url), `{\n${lines.join(',\n')}\n}\n`);
});
