import { readFileSync } from 'node:fs';
import {
  arithmetic,
  card,
  cells,
  choose,
  expect,
  expectClose,
  fact,
  factNumber,
  forEachPreset,
  LAPTOP,
  marked,
  open,
  PAGES,
  paste,
  resultOf,
  shapeOf,
  test,
  type,
  valuesOf,
} from './support';

// What PyTorch and TensorFlow gave; snippets.spec.ts records it.
const recorded = JSON.parse(readFileSync(new URL('recorded.json', import.meta.url), 'utf8'));

for (const route of PAGES) {
  test(`${route}: every preset asks a question and shows the reference's numbers`, async ({ page }) => {
    await open(page, route);
    await forEachPreset(page, async (id) => {
      await expect(page.locator('.question')).toHaveText(/\?$/);
      await expect(page.getByRole('alert')).toHaveCount(0);
      await expect(fact(page, 'kernel time')).toHaveText(/\d (µs|ms)$/);
      await expect(page.locator('.card > footer .colour-scale').first()).toContainText(/\d/);
      if ((await cells(page, 'output').count()) === 0) return;
      expectClose(await resultOf(page), recorded[`${route}?preset=${id}`].map(Number), id);
    });
  });
}

test('a preset’s caption goes when other numbers or another tab are shown, and can be brought back', async ({
  page,
}) => {
  await open(page, 'grid-sample');
  const answer = page.getByText('so 1, 2, 3, 4 comes back');
  for (const leave of [() => paste(page, '5 6 7 8'), () => choose(page, 'Photo')]) {
    await expect(answer).toBeVisible();
    await leave();
    await expect(answer).toBeHidden();
    await page.getByRole('button', { name: 'Back to the example' }).click();
    await expect.poll(() => valuesOf(page, 'input')).toEqual([1, 2, 3, 4]);
  }
  // This answer is about every mode.
  await open(page, 'grid-sample', 'preset=taps');
  await choose(page, 'bicubic');
  await expect(page.getByText('16 for bicubic')).toBeVisible();
});

test('grid-sample: mismatched corners, ties and overshoot', async ({ page }) => {
  await open(page, 'grid-sample');
  await expect(cells(page, 'output')).toHaveText(['1.375', '2.125', '2.875', '3.625']);
  await expect(cells(page, 'B')).toHaveText(['1', '2', '3', '4']);
  await expect(cells(page, 'difference')).toHaveText(['0.375', '0.125', '0.125', '0.375']);
  await expect(fact(page, 'largest difference')).toHaveText('0.375');
  await open(page, 'grid-sample', 'preset=ties');
  await expect(cells(page, 'output')).toHaveText(['0', '2', '2', '4']);
  await open(page, 'grid-sample', 'preset=overshoot');
  const ringing = await valuesOf(page, 'output');
  expectClose([Math.min(...ringing), Math.max(...ringing)], [-0.11, 1.11], '', 0.005);
});

test('conv-transpose: sizes, the cell given back, overlaps and groups', async ({ page }) => {
  await open(page, 'conv-transpose', 'preset=seven-or-eight');
  await expect(shapeOf(page, 'A')).toHaveText('[1, 1, 7, 7]');
  await expect(shapeOf(page, 'B')).toHaveText('[1, 1, 8, 8]');
  await expect(card(page, 'Output size')).toContainText('(4 − 1) × 2 − 2 × 1 + 1 × (3 − 1) + 0 + 1 = 7');
  await expect(card(page, 'Output size')).toContainText('Sizes 7 and 8 convolve to 4');
  await open(page, 'conv-transpose', 'preset=not-zeros');
  await expect(cells(page, 'output')).toHaveText(['1', '2', '1', '2', '1', '1']);
  await expect(cells(page, 'output').last()).toHaveAttribute('data-marks', 'hatched');
  await open(page, 'conv-transpose', 'preset=checkerboard');
  await expect(fact(page, 'overlap counts')).toHaveText('1, 2, 4');
  const inner = (await valuesOf(page, 'B')).filter((_, index) => (index % 8) % 7 !== 0 && index > 8 && index < 56);
  expect(inner).toEqual(Array(36).fill(4));
  await open(page, 'conv-transpose', 'preset=holes');
  await expect(fact(page, 'overlap counts')).toHaveText(/^0, /);
  await expect(card(page, 'Wiring of groups')).toHaveCount(0);
  await open(page, 'conv-transpose', 'preset=groups');
  await expect(card(page, 'Wiring of groups').locator('[aria-label="link"] path')).toHaveCount(4);
});

test('adaptive-max-pool: windows, winners, ties and NaN', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  await expect(fact(page, 'row windows')).toHaveText('[0, 2) [1, 4) [3, 5)');
  await expect(page.locator('.bracket')).toHaveCount(6);
  await open(page, 'adaptive-max-pool', 'preset=no-stride');
  await expect(fact(page, 'column windows')).toHaveText('[0, 4) [3, 7) [7, 11) [10, 14)');
  await open(page, 'adaptive-max-pool', 'preset=wins-twice');
  await expect(cells(page, 'indices')).toHaveText(['1', '1']);
  expect(await valuesOf(page, 'unpooled')).toEqual([0, 9, 0]);
  await open(page, 'adaptive-max-pool', 'preset=ties-and-nan');
  await expect(cells(page, 'output')).toHaveText(['7', 'NaN']);
  await expect(cells(page, 'indices')).toHaveText(['0', '6']);
});

test('poisson-loss: the terms, the surprises and the doctor visits', async ({ page }) => {
  await open(page, 'poisson-loss');
  await expect(card(page, 'Stirling’s term').locator('dd')).toHaveText(['0', '−0.081', '0.652', '0.693']);
  await expect(cells(page, 'difference')).toContainText(['0', '0.081', '0.652']);
  for (const [preset, shown] of Object.entries({ negative: '−13.03', overflow: '∞', eps: '55.26' })) {
    await open(page, 'poisson-loss', `preset=${preset}`);
    await expect(cells(page, 'output')).toContainText([shown]);
  }
  await open(page, 'poisson-loss', 'preset=broadcast');
  await expect(page.locator('.warning')).toContainText('[3, 1] and [3] broadcast to [3, 3]');

  await open(page, 'poisson-loss', 'preset=visits');
  const rows = (await (await page.request.get('samples/doctor-visits.csv')).text()).trim().split('\n').slice(1);
  const mean = rows.reduce((sum, row) => sum + parseInt(row), 0) / rows.length;
  await expect(fact(page, 'rows')).toHaveText('20,190');
  expectClose(
    [await factNumber(page, 'mean count'), await factNumber(page, 'loss (mean)')],
    [mean, Math.exp(0.5) - 0.5 * mean],
  );
  await expect(card(page, 'On real counts')).toContainText('overdispersed');
});

test('quantized-concat: the levels that survive', async ({ page }) => {
  for (const [preset, min, max, levels] of [
    ['narrow-beside-wide', '0', '100', 4],
    ['equal', '−1', '1', 256],
    ['above-zero', '0', '20', 128],
  ]) {
    await open(page, 'quantized-concat', `preset=${preset}`);
    await expect(fact(page, 'outputMin')).toHaveText(min);
    await expect(fact(page, 'outputMax')).toHaveText(max);
    await expect(fact(page, 'surviving levels, first')).toHaveText(`${levels} of 256`);
  }
});

test('conv-transpose: 7 beside 8 opens on its formula, marks the extra cells, and takes any size', async ({ page }) => {
  await page.setViewportSize(LAPTOP);
  await open(page, 'conv-transpose', 'preset=seven-or-eight');
  const formula = card(page, 'Output size');
  await expect(formula).toBeInViewport({ ratio: 1 });
  await expect(formula.locator('b')).toHaveText(['7', '8']);
  const [ofA, ofB] = await Promise.all(['A', 'B'].map((side) => cells(page, side).first().boundingBox()));
  expect(ofA.width).toBe(ofB.width);
  expect(await marked(page, 'A')).toEqual([]);
  expect(await marked(page, 'B')).toEqual([7, 15, 23, 31, 39, 47, 55, 56, 57, 58, 59, 60, 61, 62, 63]);
  await expect(cells(page, 'difference')).toHaveCount(0);

  await type(page, 'formula’s height', 32);
  await expect(formula.locator('b')).toHaveText(['63', '7', '64', '8']);
  await expect(page).toHaveURL(/triedSize=32,4/);
  await formula.getByRole('button', { name: 'Use the grid’s' }).click();
  await expect(formula.locator('b')).toHaveText(['7', '8']);
  await open(page, 'conv-transpose', 'preset=stamps&padding=2,2&triedSize=1,1');
  await expect(formula).toContainText('convTranspose2d: ');
});

test('grid-sample: the overshoot opens on a cell that overshoots, with the four terms that count', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=overshoot');
  const value = Number(await page.locator('[aria-selected="true"]').getAttribute('data-value'));
  expectClose([Math.abs(value - 0.5)], [0.61], '', 0.005);
  await expect(arithmetic(page).locator('.term').filter({ hasText: '×' })).toHaveCount(4);
  await expect(arithmetic(page)).toContainText('12 more have weight 0');
  // Zero times infinity is NaN, so that term counts.
  await open(page, 'grid-sample', 'preset=overshoot&input=1x4:inf,inf,inf,inf');
  await expect(arithmetic(page)).toContainText('0 × ∞');
});

test('poisson-loss: an input that is off the plot is flagged', async ({ page }) => {
  await open(page, 'poisson-loss', 'preset=overflow');
  const terms = card(page, 'The loss and its terms');
  await expect(terms.getByRole('img', { name: /89/ })).toContainText('input 89, loss ∞ →');
  await choose(card(page, 'Cell by cell'), 'For B');
  await expect(terms).not.toContainText('input 89');
});
