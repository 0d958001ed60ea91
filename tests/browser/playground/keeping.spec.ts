// No control destroys work.
import type { Page } from '@playwright/test';
import {
  accept,
  card,
  cells,
  choose,
  expect,
  fact,
  field,
  notice,
  open,
  paste,
  pick,
  press,
  settled,
  shapeOf,
  startTyping,
  test,
  type,
  typeInto,
  valuesOf,
} from './support';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const photo = (page: Page) => page.getByRole('combobox', { name: 'Photo' });

async function go(page: Page, name: string) {
  await page.getByRole('link', { name, exact: true }).first().click();
  await settled(page);
}

test('a size applies when it is finished, and a smaller one loses no number', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'input=2x3:1,2,3,4,5,6');
  await startTyping(box(page, 'input width'), 10);
  expect(await valuesOf(page, 'input')).toEqual([1, 2, 3, 4, 5, 6]);
  await page.keyboard.press('Tab');
  await expect
    .poll(() => valuesOf(page, 'input'))
    .toEqual([1, 2, 3, ...Array(7).fill(1), 4, 5, 6, ...Array(7).fill(1)]);
  await type(page, 'input width', 1);
  await type(page, 'input width', 3);
  expect(await valuesOf(page, 'input')).toEqual([1, 2, 3, 4, 5, 6]);
});

test('a refused value stays readable with its message, and no part of it is applied', async ({ page }) => {
  await open(page, 'quantized-concat');
  const cell = box(page, 'first row 0, column 1');
  await startTyping(cell, 300);
  await type(page, 'first row 1, column 0', 7);
  await expect(cell).toHaveValue('300');
  await expect(page.getByRole('alert')).toHaveText('Codes are whole numbers from 0 to 255, and 300 is not.');
  expect(await valuesOf(page, 'first')).toEqual([0, 40, 80, 120, 7, 200, 230, 255]);
  await cell.press('Escape');
  await expect(cell).toHaveValue('40');
  await expect(page.getByRole('alert')).toHaveCount(0);

  await open(page, 'grid-sample', 'preset=taps');
  await typeInto(box(page, 'rotate value'), 300);
  await page.getByRole('heading', { level: 1 }).click();
  await expect(box(page, 'rotate value')).toHaveValue('300');
  await expect(field(page, 'rotate').getByRole('alert')).toContainText('−180 to 180');
  await expect(page.getByRole('slider', { name: 'rotate' })).toHaveValue('25');
});

test('a pasted grid outlasts the affine controls', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=ties');
  await paste(page, '[[[-1, 0], [1, 0]]]', 'grid');
  await type(page, 'shiftX value', 0.5);
  await page.getByRole('switch', { name: 'grid alignCorners' }).click();
  await expect(page.getByText('Your own grid is in use.')).toBeVisible();
  expect(await valuesOf(page, 'output')).toEqual([0, 4]);
  await press(page, 'Use the affine grid');
  await expect(page.getByText('Your own grid is in use.')).toBeHidden();
  await press(page, 'Undo');
  await expect.poll(() => valuesOf(page, 'output')).toEqual([0, 4]);
});

test('editing A’s weight, point or input leaves B’s own settings alone', async ({ page }) => {
  await open(page, 'conv-transpose', 'preset=checkerboard&weight=1x1x4x4:1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7');
  const convolved = await valuesOf(page, 'B');
  await type(page, 'weight row 0, column 0', 9);
  await type(page, 'kernelSize width', 4);
  expect(await valuesOf(page, 'weight')).toEqual([9, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]);
  await paste(page, '[[1, 2], [3, 4]]', 'weight');
  await expect(cells(page, 'weight')).toHaveCount(4);
  await page.reload();
  await expect.poll(() => valuesOf(page, 'B')).toEqual(convolved);

  await open(page, 'grid-sample', 'preset=taps&compare=true&b.rotate=90&b.size=2,3');
  const sampled = await valuesOf(page, 'B');
  await page.getByRole('button', { name: 'Sample point' }).press('ArrowRight');
  await expect(page).toHaveURL(/points=/);
  expect(await valuesOf(page, 'B')).toEqual(sampled);
  await type(page, 'input width', 5);
  await expect(shapeOf(page, 'B')).toHaveText('[1, 1, 2, 3]');
});

test('the photo and the options follow from the start page to an operator, its tabs and the next page', async ({
  page,
}) => {
  await open(page, '');
  await pick(page, 'images/alpha.png');
  await type(page, 'outputSize height', 2);
  await type(page, 'outputSize width', 4);
  await type(page, 'rotate value', -35);
  const means = {};
  for (const title of [
    'Grid sampling',
    'Transposed convolution',
    'Adaptive max pooling',
    'Poisson loss',
    'Quantized concatenation',
  ]) {
    means[title] = await fact(card(page, title), 'mean').innerText();
  }
  for (const [title, mean] of Object.entries(means)) {
    await go(page, title);
    await expect(fact(page, 'mean'), title).toHaveText(mean);
    await go(page, 'Kernlet');
  }
  await go(page, 'Adaptive pool');
  await choose(page, 'Numbers');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 1, 2, 4]');
  await type(page, 'outputSize width', 3);
  await choose(page, 'Photo');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 4, 2, 3]');
  await page.getByRole('button', { name: 'Recipes' }).click();
  await go(page, 'Enlarge');
  await expect(photo(page)).toHaveValue('own');
});

test('a page’s link leads back to the work on it, and does nothing on the page itself', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  await paste(page, '[[4, 5, 6]]');
  for (const names of [['Adaptive pool'], ['Speed', 'Adaptive pool']]) {
    for (const name of names) await go(page, name);
    await expect.poll(() => valuesOf(page, 'input')).toEqual([4, 5, 6]);
  }
});

test('a preset keeps the visitor’s table and counts, and can be undone where it replaces their numbers', async ({
  page,
}) => {
  await open(page, 'fit-counts');
  await pick(page, 'tables/wide-title.csv');
  await accept(page);
  for (const name of ['No columns', 'Doctor visits']) {
    await press(page, name);
    await settled(page);
    await expect(fact(page, 'rows')).toHaveText('120');
    await expect(page.locator('.answer')).toBeHidden();
  }
  await press(page, 'Back to the example “Doctor visits”');
  await expect(fact(page, 'rows')).toHaveText('20,190');

  await open(page, 'poisson-loss');
  await paste(page, '1\n5\n'.repeat(200), 'target');
  await expect(fact(page, 'rows')).toHaveText('400');
  await press(page, 'Doctor visits');
  await settled(page);
  await expect(fact(page, 'rows')).toHaveText('400');
  await choose(page, 'Numbers');
  await paste(page, '9 8 7 6 5', 'target');
  await press(page, 'Negative loss');
  await expect(notice(page)).toContainText('in place of yours');
  await press(page, 'Undo');
  await expect.poll(() => valuesOf(page, 'target')).toEqual([9, 8, 7, 6, 5]);
});

test('Undo brings the visitor’s numbers back after several presets', async ({ page }) => {
  await open(page, 'poisson-loss');
  await paste(page, 'count,rate\n4,3.5\n0,0.5\n9,7.5', 'both');
  await expect.poll(() => valuesOf(page, 'target')).toEqual([4, 0, 9]);
  for (const preset of ['Negative loss', 'Doctor visits', 'A rate of zero']) await press(page, preset);
  await typeInto(cells(page, 'target').getByRole('textbox'), 6);
  for (const preset of ['Infinite loss', 'Negative loss']) await press(page, preset);
  await press(page, 'Undo');
  await expect.poll(() => valuesOf(page, 'target')).toEqual([6]);
  await press(page, 'Undo');
  await expect.poll(() => valuesOf(page, 'target')).toEqual([4, 0, 9]);
  expect(await valuesOf(page, 'input')).toEqual([3.5, 0.5, 7.5]);
  await expect(notice(page)).toHaveCount(0);
});

test('Back finds the speed results, and the place in the manual', async ({ page }) => {
  await open(page, 'speed');
  await press(page, 'Run the benchmark');
  const first = page.locator('tbody td:nth-child(2)').first();
  await expect(first).toHaveText(/^\d+\.\d+$/);
  await press(page, 'Stop');
  const time = await first.innerText();
  await page.getByRole('link', { name: 'Performance: the method' }).click();
  await expect(page.getByRole('heading', { name: 'Operators in the browser' })).toBeInViewport();
  await page.evaluate(() => scrollTo(0, 1234));
  for (const name of ['Grid sample', 'Getting started']) {
    await page.getByRole('link', { name, exact: true }).first().dispatchEvent('click');
    await expect(page.getByRole('heading', { level: 1 })).toContainText(name.slice(0, 7));
    await page.goBack();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Performance');
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(1234);
  }
  await page.goBack();
  await expect(first).toHaveText(time);
});
