import type { Page } from '@playwright/test';
import {
  cells,
  choose,
  expect,
  field,
  notice,
  open,
  PAGES,
  presets,
  settled,
  test,
  type,
  typeInto,
  valuesOf,
} from './support';

/** Every control's value and every number drawn. */
const stateOf = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('[data-value], [data-fact]:not([data-fact="kernel time"]), .question')].map(
      (element) => element.dataset.value ?? element.textContent,
    ),
  );

const EDITS: Record<string, (page: Page) => Promise<void>> = {
  'grid-sample': (page) => choose(field(page, 'mode'), 'bicubic'),
  'conv-transpose': (page) => type(page, 'bias', '-0.25'),
  'adaptive-max-pool': (page) => type(page, 'outputSize height', ''),
  'poisson-loss': (page) => page.getByRole('switch', { name: 'full' }).click(),
  'quantized-concat': (page) => type(page, 'firstMax', '2.5e21'),
};

for (const route of PAGES) {
  test(`${route}: a copied link restores the numbers and both sets of options`, async ({ page, context }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    await open(page, route);
    await presets(page).nth(2).click();
    await typeInto(
      cells(page, route === 'quantized-concat' ? 'first' : 'input')
        .first()
        .getByRole('textbox'),
      17,
    );
    await page.getByRole('switch', { name: 'Compare' }).check();
    await EDITS[route](page);
    const state = await stateOf(page);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
    const link = await page.evaluate(() => navigator.clipboard.readText());

    await page.goto('about:blank');
    await page.goto(link);
    await settled(page);
    await expect(notice(page)).toHaveCount(0);
    expect(await stateOf(page)).toEqual(state);
  });
}

test('links of format 1 keep their numbers where a setting has since become each side’s own', async ({ page }) => {
  const links: [string, string, string, number[]][] = [
    // The corners of the input, for both sides.
    ['grid-sample', 'preset=taps&points=1x2x2:-0.75,-0.75,0.75,0.75&compare=true&b.mode=nearest', 'B', [3, 3]],
    ['conv-transpose', 'preset=checkerboard&input=1x1x1:2&weight=1x1x1x2:3,4&side=b', 'weight', [3, 4, 1, 1]],
    // A gradOutput that was edited for a smaller output is extended with ones.
    ['adaptive-max-pool', 'preset=wins-twice&view=gradient&gradOutput=1x1x1:5', 'gradient of input', [0, 6, 0]],
  ];
  for (const [route, query, grid, expected] of links) {
    await open(page, route, query);
    await expect(page.locator('.notice, .error')).toHaveCount(0);
    expect((await valuesOf(page, grid)).slice(0, 4), query).toEqual(expected);
  }
});

test('Back undoes a step at a time, and a drag is one step', async ({ page }) => {
  await open(page, 'grid-sample');
  await page.getByRole('button', { name: 'Nearest ties' }).click();
  const ties = await stateOf(page);
  await page.getByRole('slider', { name: 'shiftX' }).evaluate((slider: HTMLInputElement) => {
    for (const value of ['0.2', '0.4', '0.6']) {
      slider.value = value;
      slider.dispatchEvent(new Event('input', { bubbles: true }));
    }
  });
  await expect(page).toHaveURL(/#\/grid-sample\?v=1&preset=ties&shiftX=0.6$/);
  const shifted = await stateOf(page);
  await page.getByRole('link', { name: 'Poisson loss' }).click();
  await page.goBack();
  await expect.poll(() => stateOf(page)).toEqual(shifted);
  await page.goBack();
  await expect.poll(() => stateOf(page)).toEqual(ties);
  await page.goBack();
  await expect(cells(page, 'output').first()).toHaveText('1.375');
  await page.goForward();
  await expect.poll(() => stateOf(page)).toEqual(ties);
});

test('a bad link opens the default with a notice, in plain text', async ({ page }) => {
  const faults = {
    'v=2&mode=nearest': 'v=1',
    'mode=nearest': 'v=1',
    'v=1&mode=cubic': 'bilinear, nearest, bicubic',
    'v=1&preset=gone': 'preset=gone',
    'v=1&colour=red': 'no setting “colour”',
    'v=1&size=9999,1': 'from 1 to 16',
    'v=1&input=2x2:1,2,3': 'as many numbers',
    'v=1&input=0x0:': 'as many numbers',
    'v=1&points=1x1x3:1,2,3': '[H, W, 2]',
    'v=1&zoom=%E0%A4%A': 'finite number',
    'v=1&mode=<b id=bold>x</b>': '<b id=bold>x</b>',
  };
  for (const [query, message] of Object.entries(faults)) {
    await page.goto(`./#/grid-sample?${query}`);
    await expect(notice(page), query).toContainText(message);
    await expect(cells(page, 'output').first()).toHaveText('1.375');
  }
  await expect(page.locator('#bold')).toHaveCount(0);
  await page.goto('./#/no-such-page');
  await expect(notice(page)).toContainText('no page “no-such-page”');
  await expect(page.getByRole('region', { name: 'Grid sampling' })).toBeVisible();
});

test('a link to a refused option shows the refusal, and one to an own file says that it is missing', async ({
  page,
}) => {
  await open(page, 'conv-transpose', 'preset=stamps&dilation=0,1');
  await expect(field(page, 'dilation').getByRole('alert')).toContainText('dilation');
  await expect(cells(page, 'output')).toHaveCount(0);
  await open(page, 'adaptive-max-pool', 'preset=photo&photo=own');
  await expect(notice(page)).toContainText('A sample stands in');
  await expect(page.getByRole('img', { name: 'output' })).toBeVisible();
});
