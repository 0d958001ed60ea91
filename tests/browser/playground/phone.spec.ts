import type { Locator, Page } from '@playwright/test';
import {
  cells,
  expect,
  field,
  forEachPreset,
  LAPTOP,
  open,
  PAGES,
  PHONE,
  pick,
  settled,
  test,
  type,
  typeInto,
} from './support';

/** Drags a finger up from the middle of `target`. */
async function swipe(page: Page, target: Locator) {
  await target.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const before = await page.evaluate(() => scrollY);
  const box = await target.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const screen = await page.context().newCDPSession(page);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
  for (let step = 1; step <= 8; step++) {
    await screen.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x, y: y - 10 * step }] });
  }
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  return async () => (await page.evaluate(() => scrollY)) - before;
}

/** The numbers and labels that do not fit their cell or their box. */
const clipped = (page: Page) =>
  page.evaluate(() => {
    const inputs = [...document.querySelectorAll<HTMLInputElement>('input[type="text"]')];
    const cut = inputs.filter((input) => input.scrollWidth > input.clientWidth).map(({ value }) => value);
    const overflowing = [...document.querySelectorAll('.cell, .badge')].filter((part) => {
      const text = new Range();
      text.selectNode(part.firstChild);
      const own = part.matches('.badge') ? part : part.firstChild instanceof Text && text;
      return own && own.getBoundingClientRect().width > part.closest('.cell').clientWidth + 2;
    });
    return [...cut, ...overflowing.map(({ textContent }) => textContent)];
  });

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: PHONE });

  test('a refused value stays readable', async ({ page }) => {
    await open(page, 'adaptive-max-pool');
    await type(page, 'input height', 300);
    await typeInto(cells(page, 'input').first().getByRole('textbox'), 'abc');
    await page.getByRole('button', { name: 'Options' }).click();
    await type(page, 'outputSize height', 'many');
    await expect(page.locator('input[aria-invalid]')).toHaveCount(3);
    expect(await clipped(page)).toEqual([]);
  });

  test('a refusal at the bottom of the drawer comes into view', async ({ page }) => {
    await open(page, 'conv-transpose');
    await page.getByRole('button', { name: 'Options' }).click();
    for (const refused of ['abc', '1, 2, 3']) {
      await page.getByRole('textbox', { name: 'bias' }).evaluate((input) => input.scrollIntoView({ block: 'end' }));
      await type(page, 'bias', refused);
      await expect(field(page, 'bias').getByRole('alert')).toBeInViewport({ ratio: 0.95 });
    }
  });

  test('a swipe over the result scrolls, and brushes only when asked to', async ({ page }) => {
    await open(page, 'grid-sample', 'preset=shift&photo=chelsea');
    const result = page.getByRole('img', { name: 'output' });
    await expect.poll(await swipe(page, result)).toBeGreaterThan(30);
    await settled(page);
    await expect(page.getByRole('button', { name: 'Clear flow' })).toBeDisabled();

    await page.getByRole('switch', { name: 'Brush with a finger' }).check();
    await swipe(page, result);
    await expect(page).toHaveURL(/flow=1x4:/);
  });

  test('no number is clipped, and no weight is wider than its cell', async ({ page }) => {
    test.slow();
    for (const route of PAGES) {
      await open(page, route);
      await page.getByRole('button', { name: /^Options/ }).tap();
      await forEachPreset(page, async (id) => expect(await clipped(page), id).toEqual([]));
    }
    const numbers = (count: number) =>
      Array.from({ length: count }, (_, at) => [-1.837, -1.2e-7, -98765][at % 3]).join();
    for (const [route, query] of [
      ['grid-sample', `preset=taps&mode=bicubic&shiftX=-0.12345&input=8x8:${numbers(64)}`],
      ['grid-sample', 'preset=taps&mode=bicubic'],
      ['grid-sample', `preset=taps&view=gradient&input=8x8:${numbers(64)}`],
      ['conv-transpose', `preset=groups&weight=4x1x2x2:${numbers(16)}&triedSize=16384,1080`],
      ['adaptive-max-pool', `input=4x12:${numbers(48)}`],
      ['poisson-loss', `logInput=false&input=30:${numbers(30)}&target=1:2`],
      ['quantized-concat', 'dtype=int32'],
    ]) {
      await open(page, route, query);
      expect(await clipped(page), query).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), query).toBe(PHONE.width);
    }
  });

  test('neither a notice nor the drawer covers the control that has the focus', async ({ page }) => {
    await open(page, 'conv-transpose', 'nonsense=1');
    const uncovered = () =>
      page.evaluate(() => {
        const { left, right, top, bottom } = document.activeElement.getBoundingClientRect();
        const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
        const covers = [top + 1, bottom - 1].map((y) => document.elementFromPoint(x, y)?.closest('.notice, .options'));
        return bottom - top > 200 || covers.every((cover) => !cover || cover.contains(document.activeElement));
      });
    for (const drawer of ['shut', 'open']) {
      await page.getByRole('radio', { name: 'Numbers' }).focus();
      for (let presses = 0; presses < 22; presses++) {
        await page.keyboard.press('Tab');
        await expect.poll(uncovered, `${drawer}, ${presses}`).toBe(true);
      }
      await page.getByRole('button', { name: /^Options/ }).tap();
    }
  });

  test('the import dialog fits the screen, with its button in view', async ({ page }) => {
    await open(page, 'fit-counts');
    await pick(page, 'tables/totals-row.csv');
    await expect(page.getByRole('button', { name: 'Use these numbers' })).toBeInViewport({ ratio: 1 });
    await expect(page.locator('dialog article')).toBeInViewport({ ratio: 1 });
  });
});

test('a click holds the inspected cell, until a second click or Escape', async ({ page }) => {
  await page.setViewportSize(LAPTOP);
  for (const [route, query, grid] of [
    ...PAGES.map((own) => [own, '', 'output']),
    ['conv-transpose', 'view=gradient', 'gradient of input'],
  ]) {
    await open(page, route, query);
    const [first, second] = [cells(page, grid).nth(0), cells(page, grid).nth(2)];
    for (const release of [() => first.click(), () => page.keyboard.press('Escape')]) {
      await first.click();
      await second.hover();
      await expect(first, route).toHaveAttribute('aria-selected', 'true');
      await release();
      await second.hover({ position: { x: 5, y: 5 } });
      await expect(second, route).toHaveAttribute('aria-selected', 'true');
    }
  }
});
