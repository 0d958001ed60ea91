import type { Locator, Page } from '@playwright/test';
import { card, cells, choose, expect, fact, field, open, settled, shapeOf, test, type, valuesOf } from './support';

/** All the numbers of the result, apart from its time. */
const fingerprint = (page: Page) =>
  page.evaluate(() =>
    [
      ...document.querySelectorAll(
        '[data-grid="output"] [data-index], [data-fact]:not([data-fact="kernel time"]), .readout, .shape',
      ),
    ]
      .map((element) => element.dataset.value ?? element.textContent)
      .join(),
  );

/** Each way to use a control, whatever its kind. */
async function usesOf(control: Locator): Promise<(() => Promise<void>)[]> {
  const inputs = await control.locator('input:not([type="radio"]:checked)').elementHandles();
  return inputs.map((input) => async () => {
    const { kind, value, label } = await input.evaluate((element: HTMLInputElement) => ({
      kind: element.type,
      value: element.value,
      label: element.ariaLabel,
    }));
    if (kind === 'range') await input.press('PageUp');
    else if (kind !== 'text') await input.click();
    else if (label === 'bias') await input.fill('0.5, 2');
    else await input.fill(String(Number(value) + (STEPS[label] ?? (label.endsWith(' value') ? 0.25 : 1))));
    if (kind === 'text') await input.press('Enter');
  });
}

/** Changes other than +1, where that would be refused. */
const STEPS = { groups: -1, inChannels: -2, concatDim: -1, firstMin: -3, secondMin: -3 };

const VIEWS = [
  ['grid-sample', 'preset=taps&zoom=0.5&input=2x3:3,8,1,5,0,9'],
  ['grid-sample', 'preset=swirl&photo=chelsea&rotate=20&zoom=0.7'],
  ['conv-transpose', 'preset=groups&stride=2,2'],
  ['conv-transpose', 'preset=stamps&view=photo'],
  ['adaptive-max-pool', 'preset=five-to-three'],
  ['adaptive-max-pool', 'preset=photo'],
  ['poisson-loss', 'preset=negative'],
  ['poisson-loss', 'preset=visits&logInput=false'],
  ['quantized-concat', 'preset=narrow-beside-wide&secondMax=2&firstMax=1.5'],
  ['quantized-concat', 'preset=banding&photo=chelsea&secondMax=2&firstMax=1.5'],
];

for (const [route, query] of VIEWS) {
  test(`${route}?${query}: each control has help and changes the result`, async ({ page }) => {
    await open(page, route, query);
    const start = await fingerprint(page);
    const controls = await page.locator('[data-field]').all();
    expect(controls.length).toBeGreaterThan(0);
    for (const control of controls) {
      const name = await control.getAttribute('data-field');
      await expect(control.locator('.hint'), name).toHaveText(/\w.*\.$/);
      for (const use of await usesOf(control)) {
        await use();
        await settled(page);
        expect(await fingerprint(page), name).not.toBe(start);
        expect(await page.getByRole('alert').allTextContents(), name).toEqual([]);
        await page.goBack();
        await expect.poll(() => fingerprint(page), name).toBe(start);
      }
    }
  });
}

test("a refused option shows the library's message beside its control, and keeps the last picture", async ({
  page,
}) => {
  for (const view of ['numbers', 'photo']) {
    await open(page, 'conv-transpose', `preset=stamps&view=${view}`);
    await type(page, 'outputPadding height', 1);
    const before = await fingerprint(page);
    await type(page, 'outputPadding height', 2);
    await expect(field(page, 'outputPadding').getByRole('alert')).toHaveText(/^convTranspose2d: .*outputPadding/);
    expect(await fingerprint(page)).toBe(before);
    await type(page, 'outputPadding height', 0);
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
});

test('text that is no value, and a result too large to draw, are explained', async ({ page }) => {
  await open(page, 'conv-transpose');
  const before = await fingerprint(page);
  for (const [text, message] of [
    ['two', 'finite number'],
    ['1.5', 'whole number'],
    ['1e9', 'from −64 to 64'],
    ['60', 'too large'],
  ]) {
    await type(page, 'stride height', text);
    await expect(field(page, 'stride').getByRole('alert')).toContainText(message);
    expect(await fingerprint(page)).toBe(before);
  }
  await open(page, 'conv-transpose', 'preset=stamps&view=photo&stride=64,64');
  await expect(page.getByRole('alert')).toContainText('too large to draw');
});

test('cells can be edited, and grids resized', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=wins-twice');
  await type(page, 'input row 0, column 2', 12.5);
  await expect(cells(page, 'output')).toHaveText(['9', '12.5']);
  await type(page, 'input row 0, column 0', 'nan');
  await expect(cells(page, 'output')).toHaveText(['NaN', '12.5']);
  await page.getByRole('button', { name: 'Increase input width' }).click();
  expect(await valuesOf(page, 'input')).toEqual([NaN, 9, 12.5, 1]);
  await type(page, 'outputSize width', '');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 1, 1, 4]');

  await open(page, 'quantized-concat');
  await type(page, 'first row 0, column 0', 300);
  await expect(page.getByRole('alert')).toContainText('from 0 to 255');
});

test('Compare edits a second set of options, and leaves the first alone', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=ties');
  await page.getByRole('switch', { name: 'Compare' }).check();
  await expect(fact(page, 'largest difference')).toHaveText('0');
  await choose(field(page, 'mode'), 'bilinear');
  await expect(cells(page, 'A')).toHaveText(['0', '2', '2', '4']);
  await expect(cells(page, 'B')).toHaveText(['0.5', '1.5', '2.5', '3.5']);
  await expect(fact(page, 'largest difference')).toHaveText('0.5');
  await type(page, 'input row 0, column 4', 10);
  await expect(fact(page, 'largest difference')).toHaveText('3.5');
  await page.getByRole('switch', { name: 'Compare' }).uncheck();
  await expect(card(page, 'A beside B')).toHaveCount(0);
});

test('a small call is timed, forward and backward', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  await expect(fact(page, 'kernel time')).toHaveText(/^[\d.]+ (µs|ms)$/);
  await choose(page, 'Gradient');
  await expect(fact(page, 'kernel time')).toHaveText(/^[\d.]+ (µs|ms)$/);
});

test('the code follows the side that is being edited', async ({ page }) => {
  await open(page, 'grid-sample');
  const code = card(page, 'Take the code');
  const settings = async () => new Set((await code.innerText()).match(/alignCorners: \w+/g)).size;
  expect(await settings()).toBe(2);
  await page.getByRole('radio', { name: 'Edit B' }).check();
  await expect(code.getByRole('radio', { name: 'For B' })).toBeChecked();
  await expect.poll(settings).toBe(1);
});

test('a slider keeps its track when the two sides come to differ', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shear');
  const slider = page.getByRole('slider', { name: 'rotate' });
  const track = async () => {
    const { x, width } = await slider.boundingBox();
    return { x, width };
  };
  const before = await track();
  await slider.press('PageUp');
  await expect(page.locator('[data-differs]').filter({ has: slider })).toHaveCount(1);
  expect(await track()).toEqual(before);
});
