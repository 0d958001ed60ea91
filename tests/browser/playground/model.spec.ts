import { readNpy, writeNpy } from 'kernlet';
import { expectSaved, findStep, openModelPage, openOnPhoto, pickModels, stepCard, steps } from './model-support';
import { card, choose, drop, expect, fact, field, fixture, LAPTOP, notice, open, pixelsOf, press } from './support';
import { saved, settled, shapeOf, test, type } from './support';

test.use({ viewport: LAPTOP });

test('the start page leads to the text detector, which is fetched only then and finds the text', async ({ page }) => {
  const fetched: string[] = [];
  page.context().on('request', (request) => /\.onnx$|dagre/.test(request.url()) && fetched.push(request.url()));
  await open(page, '');
  expect(fetched).toEqual([]);
  await drop(page.locator('main'), 'layers.onnx', fixture('models/layers.onnx'));
  await expect(notice(page)).toContainText('Models open on the page “Your model”');
  await page.getByRole('link', { name: 'Open your own model' }).click();
  await expect(steps(page).nth(300)).toBeAttached();
  await settled(page);
  expect(fetched).toHaveLength(2);
  await expect(page.getByRole('radio', { name: 'Mask' })).toBeChecked();
  await expect(card(page, 'Output')).toContainText('PaddlePaddle Authors, Apache 2.0');
  await expect(fact(page, 'compiled time')).toHaveText(/\d ms$/);
  await expect(fact(page, 'weights and buffers')).toHaveText(/\d MiB$/);

  // Going down the sheet, the mask comes on once for each of its five lines.
  const mask = readNpy(await saved(page, 'Save .npy'));
  const column = mask.select(3, 150).data;
  expect(column.filter((value, row) => value > 0.5 && column[row - 1] <= 0.5)).toHaveLength(5);
  const tint = await pixelsOf(page, page.locator('canvas.tint'));
  expect(mask.data.every((value, at) => Math.abs(tint.data[4 * at + 3] - 150 * value) <= 1)).toBe(true);

  await expect(stepCard(page).getByRole('heading', { level: 2 })).toContainText('convTranspose2d');
  await expect(
    stepCard(page).getByRole('listitem').filter({ hasText: '[24, 24, 2, 2]' }).getByRole('img'),
  ).toBeVisible();
  await press(page, 'Later channels');
  await press(page, 'Channel 23');
  await expect(page.getByRole('figure', { name: 'channel 23' })).toBeVisible();
});

test('a run shows its progress, and can be stopped and started again', async ({ page }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.context().route('**/page-finder.onnx', (route) => held.then(() => route.continue()).catch(() => {}));
  await page.goto('./#/model?v=1&preset=page-finder');
  await expect(page.getByRole('progressbar', { name: 'Running page-finder.onnx' })).toBeVisible();
  await press(page, 'Stop');
  await expect(card(page, 'No result')).toContainText('was stopped');
  release();
  await press(page, 'Run again');
  await expect(shapeOf(page, 'page')).toHaveText('[1, 3, 192, 256]');
});

test('a photo is preprocessed as in PyTorch, and the outputs are shown and saved', async ({ page }) => {
  await openOnPhoto(page);
  await expect(page.getByRole('complementary')).toContainText('the photo becomes 20 × 24');
  await expectSaved(page, 'Save input', 'image.npy');
  await expectSaved(page, 'Save .npy', 'warped.npy');
  expect((await saved(page, 'Save PNG')).readUInt32BE(16)).toBe(24);

  await page.getByRole('combobox', { name: 'Output' }).selectOption('scores');
  const best = readNpy(fixture('models/scores.npy')).topk(5).indices.data;
  await expect(page.locator('.classes li > :first-child')).toHaveText(Array.from(best, (index) => `class ${index}`));
  await expectSaved(page, 'Save .npy', 'scores.npy');

  await type(page, 'mean', '1, 2');
  await expect(card(page, 'No result')).toContainText('mean has 2 values, but the model takes 3 channels');
  await expect(field(page, 'normalize').getByRole('radio', { checked: true })).toHaveCount(0);
  await page.goBack();
  await expect(page.getByRole('radio', { name: 'ImageNet' })).toBeChecked();
  await settled(page);
  await expectSaved(page, 'Save .npy', 'warped.npy');
});

test('external data may come with its model or after it, and a .npy is used as it is', async ({ page }) => {
  await openModelPage(page);
  await drop(page.locator('main'), 'split.onnx', fixture('models/split.onnx'));
  await expect(card(page, 'This model cannot be opened')).toContainText('"split.onnx.data" is missing');
  await drop(page.locator('main'), 'split.onnx.data', fixture('models/split.onnx.data'));
  await expect(shapeOf(page, 'warped')).toHaveText('[1, 3, 20, 24]');

  await pickModels(page, 'scores.npy');
  await expect(notice(page)).toContainText('Its shape [1, 7] fits no input: “image” is [1, 3, 20, 24]');
  await pickModels(page, 'split.onnx.data', 'split.onnx', 'image.npy');
  await expectSaved(page, 'Save .npy', 'warped.npy');
});

test('an unsupported or damaged model is explained, and the one before it stays', async ({ page }) => {
  await openModelPage(page);
  await pickModels(page, 'layers.onnx');
  await pickModels(page, 'unsupported.onnx');
  const reasons = card(page, 'This model cannot be opened').getByRole('alert');
  for (const missing of ['Hardmax', 'Det']) await expect(reasons).toContainText(missing);
  await drop(page.locator('main'), 'cut.onnx', fixture('models/layers.onnx').subarray(0, 3000));
  await expect(reasons).toContainText(/damaged|cut short/);
  await drop(page.locator('main'), 'cut.npz', 'PK');
  await expect(page.locator('.notice[data-kind="error"]')).toContainText('cut.npz');
  await expect(card(page, 'Output')).toContainText('layers.onnx');

  await page.reload();
  await expect(notice(page)).toContainText('links do not hold');
});

test('a graph of 700 steps can be searched and walked, and shows where NaN first appears', async ({ page }) => {
  await openModelPage(page);
  await pickModels(page, 'deep.onnx');
  await expect(card(page, 'No result')).toContainText('“a”, [1, 4], is not a picture');
  for (const left of [1, 0]) {
    await page.getByRole('button', { name: 'Use noise' }).first().click();
    await expect(page.getByRole('button', { name: 'Use noise' })).toHaveCount(left);
  }
  await expect(steps(page)).toHaveCount(702);
  const array = readNpy(fixture('models/scores.npy')).narrow(1, 0, 4);
  for (const name of ['b.npy', 'first.npy']) await drop(page.locator('main'), name, writeNpy(array));
  await expect(page.getByRole('list', { name: 'Inputs' }).getByRole('listitem')).toContainText(['first.npy', 'b.npy']);

  const places = await steps(page).evaluateAll((all) =>
    all.map(({ offsetLeft, offsetTop }) => `${offsetLeft} ${offsetTop}`),
  );
  expect(new Set(places).size).toBe(702);
  const selected = page.getByRole('option', { selected: true }).and(steps(page));
  await findStep(page, 'v123');
  await expect(selected).toHaveAttribute('title', 'v123');
  await page.getByRole('listbox', { name: 'Steps' }).press('PageDown');
  await expect(stepCard(page)).toContainText('v133');
  await expect(fact(page, 'NaN')).toHaveCount(0);
  await page.getByRole('button', { name: 'NaN first appears' }).click();
  await expect(stepCard(page)).toContainText('v500');
  await expect(fact(page, 'NaN')).toHaveText('4');
  await expect(selected).toContainText('1×4');
  const [box, node] = await Promise.all([
    page.getByRole('listbox', { name: 'Steps' }).boundingBox(),
    selected.boundingBox(),
  ]);
  expect([node.y > box.y, node.y < box.y + box.height]).toEqual([true, true]);
});

test('the spatial transformer’s field lies on the sheet, which then fills its output', async ({ page }) => {
  await openModelPage(page);
  const lines = page.getByRole('figure', { name: 'where it reads its input' }).locator('polyline');
  const [x, y] = (await lines.first().getAttribute('points')).split(' ')[0].split(',').map(Number);
  expect(Math.hypot(x - 0.17, y - 0.2)).toBeLessThan(0.06);
  expect(
    readNpy(await saved(page, 'Save .npy'))
      .mean()
      .item(),
  ).toBeGreaterThan(0.8);
  await choose(page, 'Mask');
  await expect(card(page, 'Output')).toContainText('the colour of its class');
});
