// Models unlike the samples: other inputs, other outputs, and recordings that match only in part.
import type { Page } from '@playwright/test';
import { tensor, writeNpy, writeNpz } from 'kernlet';
import { input, model, node, output } from '../../onnx/write.mjs';
import { openModelPage, pickModels, stepCard } from './model-support';
import { card, choose, drop, expect, fact, LAPTOP, notice, open, pixelsOf, press, saved, settled } from './support';
import { fixture, test, type } from './support';

test.use({ viewport: LAPTOP });

const UINT8 = 2;

async function give(page: Page, name: string, content: Uint8Array | string) {
  await drop(page.locator('main'), name, content);
  await expect(notice(page)).toContainText(name);
  await settled(page);
}

/** Opens a chain of operators from `x` to `y`, on `values`. */
async function openChain(page: Page, ops: string[], values: number[][]) {
  const names = ['x', ...ops.slice(1).map((_, at) => `v${at}`), 'y'];
  const nodes = ops.map((op, at) => node(op, names[at], names[at + 1]));
  await give(page, 'chain.onnx', model([...nodes, input('x', [null, null]), output('y')]));
  await give(page, 'x.npy', writeNpy(tensor(values)));
}

test('a recording that does not reach the output is no all-clear, and another layout differs', async ({ page }) => {
  await openModelPage(page);
  await openChain(page, ['Relu', 'Tanh'], [[-1, 0, 2]]);
  const verdict = card(page, 'Comparison');
  const [relu, sigmoid] = [tensor([[0, 0, 2]]), tensor([[0.5, 0.5, 0.8808]])];
  const modules = { '1:act:ReLU': relu, '2:last:Sigmoid': sigmoid };
  await page.getByLabel('Open a recording').scrollIntoViewIfNeeded();
  await give(page, 'modules.npz', writeNpz(modules));
  await expect(verdict).toContainText('output could not be compared, so it may differ. Look after step 1');
  await expect(verdict).toBeInViewport();
  await give(page, 'outputs.npz', writeNpz({ ...modules, y: sigmoid }));
  await expect(verdict).toContainText('Step 2, tanh, is the first to differ');
  await give(page, 'turned.npz', writeNpz({ v0: relu.transpose(0, 1) }));
  await expect(verdict).toContainText('in shape: [1, 3] here, and [3, 1] recorded');
});

test('sigmoids are shown as they are, one score gets no softmax, and infinities are counted', async ({ page }) => {
  await openModelPage(page);
  const shares = page.locator('.classes b');
  await openChain(page, ['Sigmoid'], [[Math.log(9), Math.log(4), -Math.log(3)]]);
  await expect(shares).toHaveText(['90%', '80%', '25%']);
  await openChain(page, ['Neg'], [[Math.log(3)]]);
  await expect(shares).toHaveText(['25%']);
  await openChain(page, ['Exp'], [[0, 100, 200]]);
  await expect(fact(stepCard(page), 'infinite')).toHaveText('2');
});

test('a model that takes bytes gets 0 to 255, and is told when it does not', async ({ page }) => {
  await openModelPage(page);
  await give(
    page,
    'bytes.onnx',
    model([node('Cast', 'x', 'y', { to: 1 }), input('x', [1, 8, 8, 3], UINT8), output('y')]),
  );
  await expect(page.getByRole('radio', { name: '0-255' })).toBeChecked();
  await expect(page.getByRole('list', { name: 'Inputs' })).toContainText('of uint8');
  await choose(page, '0-1');
  await expect(page.locator('.model-stage .warning')).toContainText('values were rounded');
  await choose(page, 'ImageNet');
  await expect(page.locator('[data-field="mean"]')).toContainText('outside 0 to 255');
});

test('preprocessing that the page chose does not reach the next model, and the visitor’s does', async ({ page }) => {
  const taking = (type) => model([node('Cast', 'x', 'y', { to: 1 }), input('x', [1, 3, 8, 8], type), output('y')]);
  const radio = (name) => page.getByRole('radio', { name, exact: true });
  await open(page, 'model');
  await choose(page, 'RGB');
  await give(page, 'floats.onnx', taking());
  await expect(radio('ImageNet')).toBeChecked();
  await give(page, 'bytes.onnx', taking(UINT8));
  await expect(notice(page)).toContainText('has set range to 0-255, mean to none, std to none.');
  await give(page, 'again.onnx', taking());
  await expect(notice(page)).toContainText('has set range to 0-1.');
  await expect(radio('0-1')).toBeChecked();
});

test('the notice names no size where the model fixes it', async ({ page }) => {
  const taking = (side) => model([node('Relu', 'x', 'y'), input('x', [1, 3, side, side]), output('y')]);
  await openModelPage(page);
  await give(page, 'fixed.onnx', taking(8));
  await expect(notice(page)).not.toContainText('size');
  await openModelPage(page);
  await give(page, 'free.onnx', taking(null));
  await expect(notice(page)).toContainText('has set size to 224 × 224.');
});

test('the page says how it scales a 16-bit photo', async ({ page }) => {
  await openModelPage(page);
  await give(page, 'depth.png', fixture('images/depth-16-bit.png'));
  await expect(page.locator('.model-stage .warning')).toContainText('65,535 is taken for white');
});

test('a difference map opens on its worst cell', async ({ page }) => {
  await openModelPage(page);
  const rows = (corner) => [
    [1, 1, corner],
    [1, 1, 1],
    [1, 1, 1],
  ];
  await openChain(page, ['Relu'], rows(1));
  await give(page, 'recorded.npz', writeNpz({ y: tensor(rows(4)) }));
  await expect(page.getByRole('figure', { name: 'difference' })).toContainText('row 0, column 2: 3');
});

test('the way back from a sample, and a new export, keep the visitor’s set-up', async ({ page }) => {
  const exported = (batch) => model([node('Relu', 'x', 'y'), input('x', [batch, 3, null, null]), output('y')]);
  await openModelPage(page);
  await give(page, 'first.onnx', exported('batch'));
  await choose(page, 'CLIP');
  await type(page, 'size height', 96);
  await press(page, 'Increase size height');
  await press(page, 'Spatial transformer');
  await press(page, 'Back to your model');
  await expect(page.getByRole('radio', { name: 'CLIP' })).toBeChecked();
  await expect(page.getByRole('textbox', { name: 'size height' })).toHaveValue('128');

  await pickModels(page, 'image.npy');
  await give(page, 'second.onnx', exported(1));
  await expect(page.getByRole('list', { name: 'Inputs' })).toContainText('is image.npy');
});

test('a file of another kind is not taken for the data of a refused model', async ({ page }) => {
  await openModelPage(page);
  await pickModels(page, 'unsupported.onnx');
  await give(page, 'model.pt', 'PK');
  await expect(notice(page)).toContainText('Expected an .onnx file');
});

test('a mask is saved as it is shown, over the photo', async ({ page }) => {
  await open(page, 'model');
  const photo = await pixelsOf(page, page.getByRole('img', { name: 'The model’s input' }));
  const mask = await pixelsOf(page, `data:image/png;base64,${(await saved(page, 'Save PNG')).toString('base64')}`);
  expect([mask.width, mask.height]).toEqual([photo.width, photo.height]);
  const changed = mask.data.filter((level, at) => at % 4 === 2 && Math.abs(level - photo.data[at]) > 2).length;
  const share = changed / (photo.width * photo.height);
  expect([share > 0.01, share < 0.2]).toEqual([true, true]);
});
