import {
  arithmetic,
  card,
  cells,
  expect,
  LAPTOP,
  marked,
  notice,
  open,
  paste,
  PHONE,
  submit,
  test,
  type,
} from './support';

const GREYED = /grayscale/;

for (const viewport of [LAPTOP, PHONE]) {
  test(`at ${viewport.width} px, refused numbers are explained by the grids, and the old results greyed`, async ({
    page,
  }) => {
    await page.setViewportSize(viewport);
    await open(page, 'poisson-loss');
    await page.getByRole('button', { name: 'Paste target' }).click();
    await submit(page, '1 7 9');
    const message = card(page, 'Cell by cell').getByRole('status');
    await expect(message).toContainText(/poissonNllLoss: .*\[5\].*\[3\]/);
    await expect(message).toBeInViewport({ ratio: 1 });
    // Fails if anything lies over it.
    await message.click({ trial: true });
    await expect(notice(page)).toHaveText('Read [3] as target. But the call is refused.');
    const old = [
      arithmetic(page),
      page.getByRole('figure', { name: 'losses' }),
      page.getByRole('group', { name: 'Code' }),
    ];
    for (const part of old) await expect(part).toHaveCSS('filter', GREYED);
    await expect(page.getByRole('figure', { name: 'target' })).toHaveCSS('filter', 'none');
    expect(await marked(page, 'target')).toEqual([]);
    await expect(page.getByRole('button', { name: 'Save .npy' })).toBeDisabled();

    await paste(page, '0 0 0');
    await expect(cells(page, 'output')).toHaveCount(3);
    await expect(message).toHaveCount(0);
    await expect(notice(page)).toHaveText('Read [3] as input.');
    for (const part of old) await expect(part).toHaveCSS('filter', 'none');
  });
}

test('a link to a refused call shows no result, and its numbers can be mended', async ({ page }) => {
  const refused = [
    ['conv-transpose', 'stride=0,0', 'stride'],
    ['conv-transpose', 'preset=seven-or-eight&padding=9,9', 'for input [1, 1, 4, 4]'],
    ['conv-transpose', 'view=photo&padding=-1,0', 'padding'],
    ['adaptive-max-pool', 'outputSize=-1,2&view=gradient', 'outputSize'],
    ['quantized-concat', 'second=1x1:4', 'quantizedConcat'],
  ];
  for (const [route, query, words] of refused) {
    await open(page, route, query.replace(/&?[^&]+$/, '').replace('outputSize=-1,2', ''));
    await open(page, route, query);
    const message = page.locator('.card').first().getByRole('status');
    await expect(message).toContainText(words);
    await expect(message).not.toContainText('last call');
    await expect(page.getByRole('figure', { name: 'output', exact: true })).toHaveCount(0);
    await expect(page.getByRole('group', { name: 'Code' })).toHaveCount(0);
  }
  await type(page, 'second height', 2);
  await expect(cells(page, 'output')).toHaveCount(10);
});

test('every kind of view says that it is refused', async ({ page }) => {
  await open(page, 'conv-transpose', 'view=photo');
  await type(page, 'stride height', 0);
  await expect(card(page, 'On a photo').getByRole('status')).toContainText('stride');
  await expect(page.getByRole('figure', { name: 'output' })).toHaveCSS('filter', GREYED);
  await open(page, '');
  await type(page, 'outputSize height', -1);
  await expect(card(page, 'Adaptive max pooling').locator('.tile-result')).toHaveCSS('filter', GREYED);
});

test('on a phone, a notice leaves the navigation and the drawer free', async ({ page }) => {
  await page.setViewportSize(PHONE);
  await open(page, 'adaptive-max-pool', 'nonsense=1');
  const [bar, toast, drawer] = await Promise.all(
    [page.getByRole('banner'), page.locator('.notice'), page.getByRole('complementary')].map((part) =>
      part.boundingBox(),
    ),
  );
  expect(toast.y).toBeGreaterThan(bar.y + bar.height);
  expect(toast.y + toast.height).toBeLessThan(drawer.y);
});
