// Tables through the import dialog, against NumPy and PyTorch. These also run in Firefox.
import type { Page } from '@playwright/test';
import { expectSame, recorded, savedArray } from './recorded-files';
import {
  accept,
  card,
  choose,
  coefficients,
  dialog,
  drop,
  expect,
  expectClose,
  fact,
  factNumber,
  fixture,
  notice,
  open,
  paste,
  pick,
  press,
  runToTheEnd,
  settled,
  shapeOf,
  test,
  type,
  valuesOf,
} from './support';

const PAIRS = 'counts-and-predictions.csv';
const RATES = 'preset=negative';
const select = (page: Page, name: string, label: string) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label });
const pairs = String(fixture(`tables/${PAIRS}`))
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => line.split(','));
const repeated = <T>(items: T[], times: number): T[] => Array(times).fill(items).flat();

async function expectFit(page: Page, name: string) {
  await accept(page);
  await runToTheEnd(page);
  const expected = [...recorded[name].data];
  const ratios = (await coefficients(page)).map((value, at) => value / expected[at]);
  expectClose(
    ratios,
    expected.map(() => 1),
    name,
    1e-4,
  );
}

test.describe('the fit', () => {
  test.beforeEach(({ page }) => open(page, 'fit-counts'));

  for (const name of ['comma-thousands.csv', 'category-average.csv', 'correlated.csv']) {
    test(`${name} gives Newton’s coefficients`, async ({ page }) => {
      test.slow();
      await pick(page, `tables/${name}`);
      await expectFit(page, name);
    });
  }

  test('asks what 4.423 is, and shows a small effect as more than “× 1”', async ({ page }) => {
    await pick(page, 'tables/point-thousands.csv');
    await press(page, 'Use these numbers');
    await expect(dialog(page).getByRole('alert')).toHaveText('Say how the numbers are written.');
    await choose(page, '4423 (thousands)');
    await expect(dialog(page).getByRole('row').nth(1).getByRole('cell')).toHaveText(['5', '4423', '1']);
    await expectFit(page, 'point-thousands.csv');
    await expect(page.getByRole('row', { name: 'pop' })).toContainText('× 1.000134');
  });

  test('lists dates as not used', async ({ page }) => {
    await pick(page, 'tables/dotted-dates.csv');
    await expectFit(page, 'dotted-dates.csv');
    await expect(page.getByRole('row', { name: 'Datum' })).toContainText('Not used: row 2 holds “01.01.2024”');
  });

  test('points out a row of totals, which can be used all the same', async ({ page }) => {
    await pick(page, 'tables/totals-row.csv');
    await expect(dialog(page)).toContainText('Row 122 is the sum of the rows above it.');
    await page.getByRole('checkbox', { name: 'Use row 122' }).check();
    await expect(dialog(page)).toContainText('121 rows');
    await page.getByRole('checkbox', { name: 'Use row 122' }).uncheck();
    await expectFit(page, 'totals-row.csv');
  });

  test('takes the names from under a wide title, or from the row that is chosen', async ({ page }) => {
    await pick(page, 'tables/wide-title.csv');
    await page.getByRole('combobox', { name: 'Header row' }).selectOption('1');
    await expect(dialog(page).locator('thead b')).toHaveText(['Clinic visits', 'Source: survey']);
    await page.getByRole('combobox', { name: 'Header row' }).selectOption('2');
    await expectFit(page, 'wide-title.csv');
    await pick(page, 'again.csv', fixture('tables/wide-title.csv'));
    await expect(dialog(page).locator('thead b')).toHaveText(['visits', 'temp']);
  });

  test('says to save other encodings as UTF-8', async ({ page }) => {
    await pick(page, 'tables/windows-1252.csv');
    await expect(notice(page)).toContainText('Save it as UTF-8');
  });

  test('takes a pasted table, with the roles and formats that are chosen', async ({ page }) => {
    const rows = String(fixture('tables/point-thousands.csv'))
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(';'));
    await page.getByRole('button', { name: 'Paste a table' }).click();
    const text = rows.map((cells, at) => [at ? (7 * at) % 5 : 'ward', ...cells].join('\t')).join('\n');
    await page.getByRole('textbox', { name: 'Numbers' }).fill(text);
    await select(page, 'Number format of pop', '1.234,5');
    await select(page, 'Role of visits', 'counts');
    await expect(page.getByRole('combobox', { name: 'Role of ward' })).toHaveValue('not used');
    await expectFit(page, 'point-thousands.csv');
  });

  test('names a column that repeats others, and one that has no finite coefficient', async ({ page }) => {
    test.slow();
    await pick(page, 'dummies.csv', `n,left,right\n${'1,1,0\n3,1,0\n5,0,1\n7,0,1\n'.repeat(3)}`);
    await accept(page);
    await runToTheEnd(page);
    await expect(page.getByRole('row', { name: 'right' })).toContainText('follows exactly from the ticked columns');
    expectClose(await coefficients(page), [Math.log(6), Math.log(2 / 6)]);
    await pick(page, 'closed.csv', `n,closed\n${'0,1\n3,0\n5,0\n'.repeat(3)}`);
    await accept(page);
    await runToTheEnd(page, 'no finite optimum');
  });
});

test.describe('the Poisson loss', () => {
  test.beforeEach(({ page }) => open(page, 'poisson-loss', RATES));
  const expectLoss = async (page: Page) => expectClose([await factNumber(page, 'loss (mean)')], [-0.622474], '', 2e-6);

  test('takes a file of counts and predictions, on both tabs', async ({ page }) => {
    await pick(page, `tables/${PAIRS}`);
    await accept(page);
    await expectLoss(page);
    expectSame(await savedArray(page, 'Save losses'), recorded[PAIRS], 2e-6);
    await choose(page, 'Counts');
    await expect(fact(page, 'rows')).toHaveText('40');
    await expectLoss(page);
  });

  test('pairs a spreadsheet’s column with a printed vector, of any length', async ({ page }) => {
    for (const times of [1, 10]) {
      const rows = repeated(pairs, times);
      await paste(page, `tensor([${rows.map(([, rate]) => rate).join(', ')}])`);
      await expect(dialog(page)).toHaveCount(0);
      await paste(page, rows.map(([count]) => count).join('\n'), 'target');
      await expect(notice(page)).toHaveText(`Read [${40 * times}] as target.`);
      await settled(page);
      await expectLoss(page);
    }
    expectSame(await savedArray(page), { shape: [400], data: repeated([...recorded[PAIRS].data], 10) }, 2e-6);
    await paste(page, '1 2 3');
    await expect(card(page, 'On real counts').getByRole('status')).toContainText('3 predictions for 400 counts');
  });

  test('a shuffled index is not the counts', async ({ page }) => {
    await paste(page, ',y,y_pred\n39,5,5.5\n41,8,8.5\n2,6,6.5\n48,4,4.5', 'both');
    await expect.poll(() => valuesOf(page, 'target')).toEqual([5, 8, 6, 4]);
    expect(await valuesOf(page, 'input')).toEqual([5.5, 8.5, 6.5, 4.5]);
  });

  test('two lines are two lists, of which the counts are the whole numbers or else the first', async ({ page }) => {
    const cases: [string, number[], number[]][] = [
      ['1 0 3 2 5\n1.5 0.5 2.5 2.25 4', [1, 0, 3, 2, 5], [1.5, 0.5, 2.5, 2.25, 4]],
      ['0.5\t2\t3.5\n1\t2\t4', [1, 2, 4], [0.5, 2, 3.5]],
      ['7 8 9\n6 6 6', [7, 8, 9], [6, 6, 6]],
      ['[[3, 0, 1], [2.5, 0.5, 1]]', [3, 0, 1], [2.5, 0.5, 1]],
    ];
    for (const [text, target, input] of cases) {
      await paste(page, text, 'both');
      await expect.poll(() => valuesOf(page, 'target')).toEqual(target);
      expect(await valuesOf(page, 'input')).toEqual(input);
    }
  });

  test('a blank cell keeps its row', async ({ page }) => {
    await paste(page, '[1, 1, 1, 1]');
    await paste(page, '3\n\n5\n8', 'target');
    await expect.poll(() => valuesOf(page, 'target')).toEqual([3, NaN, 5, 8]);
    await expect(fact(page, 'without the 1 missing')).toHaveText('1');
    const rows = [['2', ''], ...repeated(pairs, 10), ['', '3.5']];
    await paste(page, `count,prediction\n${rows.join('\n')}`, 'both');
    await expect(page.getByText('Rows left out for a missing value: 2.')).toBeVisible();
    await expectLoss(page);
    await expect(shapeOf(page, 'losses')).toHaveText('[402]');
  });

  test('maps of counts and predictions are not paired across different shapes', async ({ page }) => {
    const ones = (rows: number, columns: number) => JSON.stringify(Array(rows).fill(Array(columns).fill(1)));
    await paste(page, ones(20, 30), 'target');
    await expect(fact(page, 'rows')).toHaveText('600');
    await paste(page, ones(30, 20));
    await expect(card(page, 'On real counts').getByRole('status')).toContainText('[30, 20], and the counts [20, 30]');
  });

  test('the prediction’s range follows the counts', async ({ page }) => {
    await pick(page, 'large.csv', `visits\n${'4900\n5100\n'.repeat(200)}`);
    await accept(page);
    const slider = page.getByRole('slider', { name: 'prediction' });
    await expect(slider).toHaveAttribute('max', '20000');
    await type(page, 'prediction value', 5000);
    expectClose([await factNumber(page, 'loss (mean)')], [5000 - 5000 * Math.log(5000)]);
    await page.getByRole('switch', { name: 'logInput' }).check();
    await expect(slider).toHaveAttribute('max', '11');
  });

  test('a file dropped on “Paste input”, or on its dialog, replaces the input alone', async ({ page }) => {
    const button = page.getByRole('button', { name: 'Paste input' });
    await drop(button, 'rates.txt', '[2.5, 4]');
    await accept(page);
    await button.click();
    expect(await valuesOf(page, 'input')).toEqual([2.5, 4]);
    await drop(page.getByRole('textbox', { name: 'Numbers' }), 'more.csv', 'count,rate\n1,0.5\n2,1.5\n');
    await accept(page);
    expect([await valuesOf(page, 'input'), await valuesOf(page, 'target')]).toEqual([[0.5, 1.5], [10]]);
  });
});

test('a gradOutput of the wrong shape is refused, not reshaped', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'view=gradient&outputSize=2,3');
  await paste(page, '[[1, 2], [3, 4], [5, 6]]', 'gradOutput');
  await expect(dialog(page).getByRole('alert')).toContainText('the output’s shape, [1, 1, 2, 3], and has [3, 2]');
  await page.getByRole('textbox', { name: 'Numbers' }).fill('[[1, 2, 3], [4, 5, 6]]');
  await accept(page);
  await type(page, 'outputSize height', 3);
  await expect(card(page, 'Gradients').getByRole('status')).toContainText('[1, 1, 3, 3], and has [1, 1, 2, 3]');
  await type(page, 'outputSize height', 2);
  await expect(card(page, 'Gradients').getByRole('status')).toHaveCount(0);
  expect(await valuesOf(page, 'gradOutput')).toEqual([1, 2, 3, 4, 5, 6]);
});

test('an array too large for the grid is sent to “Open a file…”, and the Gradient tab says it is not used', async ({
  page,
}) => {
  const large = JSON.stringify(Array(20).fill(Array(30).fill(0.5)));
  const note = page.getByText('These gradients are of the small input');
  await open(page, 'adaptive-max-pool', 'view=gradient');
  await expect(note).toHaveCount(0);
  await choose(page, 'Numbers');
  await paste(page, large);
  await expect(dialog(page).getByRole('alert')).toContainText('save it as .npy and choose “Open a file…”');
  await press(page, 'Cancel');
  await pick(page, 'large.txt', large);
  await accept(page);
  await choose(page, 'Gradient');
  await expect(note).toContainText('not of “large.txt”');
});
