import { readFileSync } from 'node:fs';
import { expect, open, test } from './support';

test('the speed page runs every workload, with progress, and can be stopped', async ({ page }) => {
  test.slow();
  await open(page, 'speed');
  await page.getByRole('button', { name: 'Run the benchmark' }).click();
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Run the benchmark' }).click();
  await expect(page.getByRole('progressbar')).toHaveJSProperty('value', 19, { timeout: 150_000 });
  await expect(page.locator('tbody td:nth-child(2)')).toHaveText(Array(19).fill(/^\d+\.\d+$/));
});

test('the reference times are the recorded ones, with their decimal points in line', async ({ page }) => {
  const { times } = JSON.parse(readFileSync(new URL('../../../bench/results/browser.json', import.meta.url), 'utf8'));
  await open(page, 'speed');
  const rows = page.locator('tbody tr');
  await expect(rows).toHaveCount(19);
  const places = [];
  for (const row of await rows.all()) {
    const [name] = (await row.getByRole('rowheader').textContent()).split(' ');
    const pinned = times[name]['Kernlet: pinned'].best;
    const cell = row.getByRole('cell').nth(1);
    expect(Number(await cell.textContent()) / pinned, name).toBeCloseTo(1, 1);
    places.push(
      await cell.evaluate(({ firstChild }) => {
        const range = new Range();
        range.selectNode(firstChild);
        range.setStart(firstChild, firstChild.textContent.indexOf('.'));
        return range.getBoundingClientRect().left;
      }),
    );
  }
  expect(Math.max(...places) - Math.min(...places)).toBeLessThan(1);
});
