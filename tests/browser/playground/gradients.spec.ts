import { readFileSync } from 'node:fs';
import { card, cells, choose, expect, expectClose, fact, field, marked, open, test, type, valuesOf } from './support';

// From tests/examples/record_torch.py.
const recorded = JSON.parse(readFileSync(new URL('../../examples/data/playground.json', import.meta.url), 'utf8'));
const links = Object.keys(recorded).filter((key) => key.includes('?'));
const linkTo = (route: string) => links.find((link) => link.startsWith(route)).split('?')[1];
const working = (page) => card(page, 'Gradients').getByRole('group', { name: 'Arithmetic' });

for (const link of links) {
  test(`${link} shows autograd's gradients`, async ({ page }) => {
    const [route, query] = link.split('?');
    await open(page, route, query);
    await choose(page, 'Gradient');
    await expect(page.locator('[data-grid^="gradient of"]')).toHaveCount(Object.keys(recorded[link]).length);
    for (const [name, expected] of Object.entries(recorded[link])) {
      expectClose(await valuesOf(page, `gradient of ${name}`), expected, name);
    }
  });
}

test('a cell that wins twice gets both gradients, as edited, also after a reload', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=wins-twice&view=gradient');
  await expect(cells(page, 'gradient of input')).toHaveText(['0', '2', '0']);
  await type(page, 'gradOutput row 0, column 1', -4);
  await expect(working(page)).toContainText('1 × 1 + (−4) × 1 = −3');
  await expect(page).toHaveURL(/gradOutput=.*-4/);
  await page.reload();
  await expect(cells(page, 'gradient of input')).toHaveText(['0', '−3', '0']);
  await cells(page, 'gradient of input').first().hover();
  await expect(working(page)).toContainText('no output moves with it = 0');
  expect(await marked(page, 'gradOutput')).toEqual([]);
});

test('a link holds the gradOutput of a reduced loss', async ({ page }) => {
  await open(page, 'poisson-loss', 'view=gradient&input=1:0&target=1:5');
  await type(page, 'gradOutput row 0, column 0', 3);
  await expect(page).toHaveURL(/gradOutput=/);
  await page.reload();
  // 3 × (exp(0) − 5)
  await expect.poll(() => valuesOf(page, 'gradient of input')).toEqual([-12]);
});

test('inspecting a gradient marks the outputs that flow back into it', async ({ page }) => {
  await open(page, 'conv-transpose', `${linkTo('conv-transpose')}&view=gradient`);
  await cells(page, 'gradient of input').nth(3).hover();
  await expect(working(page)).toContainText('5 × 1 + 6 × 2 + 8 × 2 + 9 × 4 = 69');
  expect(await marked(page, 'gradOutput')).toEqual([4, 5, 7, 8]);
  await cells(page, 'gradient of weight').nth(4).focus();
  await expect(working(page)).toContainText('1 × 1 + 3 × (−2) + 7 × 3 + 9 × 4 = 52');
  expect(await marked(page, 'gradOutput')).toEqual([0, 2, 6, 8]);
  expect(await marked(page, 'weight')).toEqual([4]);
});

test('the page says where PyTorch’s gradient is NaN, and so does the copied Python', async ({ page }) => {
  await open(page, 'poisson-loss', 'preset=full&view=gradient');
  await expect(card(page, 'Gradients')).not.toContainText('PyTorch gives NaN');
  await open(page, 'poisson-loss', 'preset=full&view=gradient&target=5:0,1,0,4,7');
  await expect(card(page, 'Gradients')).toContainText('PyTorch gives NaN');
  await choose(page, 'Python');
  await expect(page.getByRole('group', { name: 'Code' })).toContainText('shown[target <= 0] = math.nan');
});

test('options and Compare act on the gradients', async ({ page }) => {
  await open(page, 'grid-sample', `${linkTo('grid-sample')}&view=gradient`);
  await choose(field(page, 'mode'), 'nearest');
  await expect(cells(page, 'gradient of grid')).toHaveText(Array(8).fill('0'));

  await open(page, 'poisson-loss', 'preset=full&view=gradient');
  await expect(fact(page, 'largest difference')).toHaveText('0');
  await cells(page, 'gradient of target').last().focus();
  await expect(fact(page, 'largest difference')).toHaveText('0.403468'); // (log 7 + 1 / 14) / 5
});
