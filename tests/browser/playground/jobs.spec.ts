import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { png } from './recorded-files';
import {
  accept,
  choose,
  coefficients,
  drop,
  expect,
  expectClose,
  fact,
  factNumber,
  notice,
  open,
  pick,
  pixelsOf,
  press,
  runToTheEnd,
  saved,
  settled,
  shapeOf,
  test,
  toNumber,
  type,
} from './support';

const read = (file: string) => readFileSync(new URL(file, import.meta.url));
// From tests/examples/record_torch.py.
const recorded = JSON.parse(String(read('../../examples/data/playground.json')));
const visits = String(read('../../../web/public/samples/doctor-visits.csv')).split('\n');

const measure = async (page: Page, name: string) => toNumber((await fact(page, name).innerText()).replace(/°| dB/, ''));

test.describe('the Poisson fit', () => {
  test("steps as autograd does, runs to Newton's optimum, and resets", async ({ page }) => {
    await open(page, 'fit-counts');
    for (const step of [1, 2, 3]) {
      await press(page, 'Step');
      await expect(fact(page, 'step')).toHaveText(String(step));
      expectClose([await factNumber(page, 'loss')], [recorded.fit.losses[step]]);
    }
    await runToTheEnd(page);
    expectClose(await coefficients(page), recorded.fit.coefficients, 'coefficients', 1e-4);
    await expect(page.getByText('These counts are overdispersed')).toBeVisible();
    await press(page, 'Reset');
    await expect(fact(page, 'loss')).toHaveText('1');
  });

  test('fits the ticked columns, and a link holds them and the step', async ({ page }) => {
    await open(page, 'fit-counts', 'preset=intercept&steps=500');
    expectClose(await coefficients(page), [Math.log(57752 / 20190)]);
    await page.getByRole('checkbox', { name: 'idp' }).check();
    await page.getByRole('checkbox', { name: 'disea' }).check();
    await runToTheEnd(page);
    await expect(page).toHaveURL(new RegExp(`steps=${await fact(page, 'step').innerText()}$`));
    await page.reload();
    await settled(page);
    await expect(fact(page, 'status')).toHaveText('converged');
    expectClose(await coefficients(page), recorded.fitOfTwo.coefficients, 'coefficients', 1e-4);
  });

  test("fits a spreadsheet's CSV, with the counts and columns of one's choice", async ({ page }) => {
    await open(page, 'fit-counts', 'steps=3&use=0,1');
    const rows = visits.slice(1, 301).map((line, index) => {
      const cells = line.split(',');
      return [index + 1, '"Doe; J"', cells[0], cells[6].replace('.', ','), cells[7]].join(';');
    });
    const lines = [
      '\uFEFFA survey;;;;',
      ';;;;',
      'id;name;visits;<b>diseases</b>;good',
      ...rows,
      '301;Roe;2;;1',
      'Source: a survey;;;;',
    ];
    await drop(page.locator('h1'), 'survey.csv', lines.join('\r\n'));
    await expect(page.getByText('Rows left out: 305.')).toBeVisible();
    await accept(page);
    await expect(notice(page)).toContainText('The counts are taken from “visits”.');
    await expect(fact(page, 'step')).toHaveText('0');
    await expect(page.getByText('Rows left out for a missing value: 1.')).toBeVisible();
    await expect(page.getByText('Not used: row 4 holds “Doe; J”, which is not a number.')).toBeVisible();
    await expect(page.getByRole('checkbox', { name: '<b>diseases</b>' })).toBeChecked();
    await expect(page.getByRole('checkbox', { name: 'id', exact: true })).not.toBeChecked();
    await page.getByRole('combobox', { name: 'Counts' }).selectOption('good');
    await runToTheEnd(page);
    expectClose(await coefficients(page), recorded.fitOfAnother.coefficients, 'coefficients', 1e-4);
  });

  test('names what is wrong with a file, and keeps the fit', async ({ page }) => {
    await open(page, 'fit-counts', 'steps=2');
    await drop(page.locator('h1'), 'rates.csv', 'a,b\n0.5,-1\n1.5,2\n');
    await press(page, 'Use these numbers');
    await expect(page.getByRole('alert')).toContainText('No column holds counts');
    await press(page, 'Cancel');
    await drop(page.locator('h1'), 'cat.jpg', read('../../../web/public/samples/chelsea.jpg'));
    await expect(notice(page)).toContainText('not UTF-8 text');
    await expect(fact(page, 'step')).toHaveText('2');
  });

  test('columns that leave no complete row can be unticked', async ({ page }) => {
    await open(page, 'fit-counts');
    await drop(page.locator('h1'), 'gaps.csv', 'n,a,b\n0,1,\n3,2.5,\n2,,1\n5,,7\n');
    await accept(page);
    await expect(page.getByRole('alert')).toContainText('does not vary in the 0 rows');
    await page.getByRole('checkbox', { name: 'b', exact: true }).uncheck();
    await expect(fact(page, 'rows')).toHaveText('2');
  });
});

test.describe('the alignment', () => {
  const pose = async (page: Page) => [
    ((await measure(page, 'rotation')) * Math.PI) / 180,
    await measure(page, 'shift x'),
    await measure(page, 'shift y'),
  ];

  test('steps as autograd does, and runs to the true move', async ({ page }) => {
    await open(page, 'align', 'steps=4');
    expectClose(await pose(page), recorded.align.poses[4], 'step 4', 3e-4);
    await press(page, 'Step');
    await expect(fact(page, 'step')).toHaveText('5');
    expectClose(await pose(page), recorded.align.poses[5], 'step 5', 3e-4);
    await runToTheEnd(page);
    expectClose(await pose(page), [(20 * Math.PI) / 180, 0.15, -0.1], 'the end', 1e-4);
    await type(page, 'rotate value', -10);
    await expect(fact(page, 'step')).toHaveText('0');
  });

  test('padding does not pull the answer aside, on a photo with a thin frame', async ({ page }) => {
    const level = (x: number, y: number) =>
      128 + 60 * Math.sin(x / 40) * Math.cos(y / 55) + 40 * Math.sin((x + 2 * y) / 70);
    const framed = (x: number, y: number) => (Math.min(x, y, 359 - x, 239 - y) < 2 ? 255 : level(x, y));
    await open(page, 'align');
    await pick(
      page,
      'framed.png',
      png(360, 240, 0, (y) => Buffer.from(Array.from({ length: 360 }, (_, x) => framed(x, y)))),
    );
    await open(page, 'align', 'photo=own&steps=500');
    await expect(fact(page, 'status')).toHaveText('converged');
    expectClose(await pose(page), [(20 * Math.PI) / 180, 0.15, -0.1], 'the end', 1e-4);
  });

  for (const [query, status] of [
    ['preset=too-far', 'stuck in a local minimum'],
    ['preset=fine-detail', 'stuck in a local minimum'],
    ['preset=fine-detail&detail=8', 'converged'],
  ]) {
    test(`${query} ends as its text says`, async ({ page }) => {
      await open(page, 'align', `${query}&steps=500`);
      await expect(fact(page, 'status')).toHaveText(status);
    });
  }
});

test.describe('the FSRCNN', () => {
  test("beats bicubic on the photo it did not see, by PyTorch's figures", async ({ page }) => {
    await open(page, 'super-resolution');
    const scores = [await measure(page, 'FSRCNN PSNR'), await measure(page, 'bicubic PSNR')];
    expectClose(scores, recorded.fsrcnn.psnr, 'PSNR, shown to 0.01 dB', 2e-4);
    expect(scores[0]).toBeGreaterThan(scores[1] + 0.3);
  });

  test("enlarges the window of a visitor's grey photo, and saves all of it", async ({ page }) => {
    await open(page, 'super-resolution', 'preset=enlarge&window=40');
    await drop(page.locator('h1'), 'wall.jpg', read('../../../web/public/samples/brick.jpg'));
    await expect(shapeOf(page, 'input')).toHaveText('[1, 3, 30, 40]');
    const [network, plain] = await Promise.all(
      ['FSRCNN', 'bicubic'].map((name) => pixelsOf(page, page.getByRole('img', { name, exact: true }))),
    );
    const distance = network.data.reduce((sum, level, at) => sum + Math.abs(level - plain.data[at]), 0);
    expect(distance / network.data.length).toBeGreaterThan(0.2);
    expect(distance / network.data.length).toBeLessThan(8);
    const file = await saved(page, 'Save PNG');
    expect([file.readUInt32BE(16), file.readUInt32BE(20)]).toEqual([1536, 1536]);
  });
});

test('each job offers the modules that it runs, with all that they import', async ({ page }) => {
  for (const route of ['fit-counts', 'align', 'super-resolution']) {
    await open(page, route);
    const files = await page.getByRole('radiogroup', { name: 'File' }).locator('label').allInnerTexts();
    expect(files.length).toBeGreaterThan(0);
    for (const file of files) {
      await choose(page, file);
      const source = String(read(`../../../examples/${file}`));
      expect(await page.getByRole('group', { name: 'Code' }).textContent()).toBe(source.trimEnd());
      for (const [, imported] of source.matchAll(/from '\.\/(.+)'/g)) expect(files).toContain(imported);
    }
  }
});
