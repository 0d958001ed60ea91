// Runs the code that the model page offers, and compares with what its Python has recorded.
import { copyFileSync, cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readNpy, readNpz, writeNpz } from 'kernlet';
import { root } from '../../../scripts/lib/process.mjs';
import { referencePython } from '../../../scripts/lib/references.mjs';
import { codeIn, MODELS, openModelPage, openOnPhoto, pickModels, stepCard, steps } from './model-support';
import { compileCpp, run } from './programs';
import { card, choose, drop, expect, expectClose, fixture, LAPTOP, pixelsOf, press, saved, settled } from './support';
import { test, type } from './support';

test.use({ viewport: LAPTOP });

// Inside the package, so that 'kernlet' resolves as it does for a user.
const folder = path.join(root, 'build/model-snippets');
const RECORDINGS = { PyTorch: 'torch.npz', 'ONNX Runtime': 'onnxruntime.npz' };
const expected = (name: string) => readNpy(fixture(`models/${name}.npy`));

function write(name: string, content: string | Uint8Array) {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

test.beforeAll(() => cpSync(MODELS, folder, { recursive: true }));

test('the Python records the intermediate results', async ({ page }) => {
  test.skip(!process.env.KERNLET_REFERENCES, 'Set KERNLET_REFERENCES=1 to install and run the real references.');
  test.setTimeout(600_000);
  await openOnPhoto(page);
  write('model-input.npy', await saved(page, 'Save input'));
  for (const [language, file] of Object.entries(RECORDINGS)) {
    const snippet = write('record.py', await codeIn(page, 'Find the first layer that differs', language));
    run(await referencePython('onnx'), ['-s', path.join(import.meta.dirname, 'record_models.py'), snippet]);
    copyFileSync(path.join(folder, 'recorded.npz'), path.join(MODELS, file));
    expect(Object.keys(readNpz(fixture(`models/${file}`)).tensors).length).toBeGreaterThan(8);
  }
});

for (const [language, file] of Object.entries(RECORDINGS)) {
  test(`a recording from ${language} agrees with its model, and finds a planted fault`, async ({ page }) => {
    await openOnPhoto(page);
    await pickModels(page, file);
    const verdict = card(page, 'Comparison');
    await expect(verdict).toContainText(/No difference in the (9|1\d) steps/);
    await verdict.getByText('could not be matched').click();
    await expect(verdict.getByRole('listitem')).toContainText([
      language === 'PyTorch' ? 'stem.0 (Conv2d) folded' : 'Flatten',
    ]);

    // One output channel of `middle` has its kernels mirrored.
    await pickModels(page, 'faulty.onnx');
    await expect(verdict).toContainText(/Step 3, conv2d, is the first to differ.*middle/);
    await expect(steps(page).filter({ hasText: 'first ≠' })).toHaveAttribute('aria-selected', 'true');
    await expect(stepCard(page).getByRole('figure', { name: 'channel 4' })).toBeVisible();
    const map = stepCard(page).getByRole('img', { name: 'difference' });
    const colours = async () => new Set(new Uint32Array(Uint8Array.from((await pixelsOf(page, map)).data).buffer)).size;
    expect(await colours()).toBeGreaterThan(20);
    await type(page, 'tolerance', 1);
    await expect(verdict).not.toContainText('Step 3,');
  });
}

test('a fault is found in a linear layer that was exported as a product and a sum', async ({ page }) => {
  await openModelPage(page);
  await pickModels(page, 'tokens.onnx', 'tokens.npy', 'tokens.npz');
  await expect(card(page, 'Comparison')).toContainText(/add, is the first to differ.*2 \(Linear\). The step before it/);
});

test('a recording of another input, of another shape or of nothing known says so', async ({ page }) => {
  await openOnPhoto(page);
  const verdict = card(page, 'Comparison');
  await drop(page.locator('main'), 'strange.npz', writeNpz({ logits: expected('scores') }));
  await expect(verdict).toContainText('nothing was compared');
  await drop(page.locator('main'), 'shape.npz', writeNpz({ warped: expected('scores') }));
  await expect(verdict).toContainText('in shape: [1, 3, 20, 24] here, and [1, 7] recorded');
  await pickModels(page, 'torch.npz');
  await choose(page, 'RGB');
  await expect(verdict).toContainText('The input itself differs');
  await settled(page);
  await press(page, 'Stop comparing');
  await expect(verdict).toHaveCount(0);
});

const CALLER = `
import { readFileSync } from 'node:fs';
import { readNpy } from 'kernlet';
const fetchOthers = fetch;
globalThis.fetch = async (url) => (typeof url === 'string' ? new Response(readFileSync(url)) : fetchOthers(url));
const { predict } = await import('./predict.mjs');
const { data, shape: [height, width] } = readNpy(readFileSync('photo.npy'));
console.log(JSON.stringify([...predict({ data, width, height }).warped.data]));`;

test('the JavaScript gives PyTorch’s output, with external data', async ({ page }) => {
  await openOnPhoto(page);
  await pickModels(page, 'split.onnx.data', 'split.onnx');
  write('predict.mjs', await codeIn(page, 'Take the code', 'JavaScript'));
  const printed = run(process.execPath, [write('call.mjs', CALLER)], { cwd: folder });
  expectClose(JSON.parse(printed), [...expected('warped').data], 'warped', 1e-4);
});

test('the C++ compiles, and prints the means of PyTorch’s outputs', async ({ page }) => {
  test.setTimeout(600_000);
  await openOnPhoto(page);
  const program = await compileCpp(write('predict.cpp', await codeIn(page, 'Take the code', 'C++')));
  const means = Array.from(run(program, [], { cwd: folder }).matchAll(/mean (\S+)/g), ([, mean]) => Number(mean));
  expectClose(means, [expected('warped').mean().item(), expected('scores').mean().item()]);
});
