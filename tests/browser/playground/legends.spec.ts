import { card, expect, open, pixelsOf, test } from './support';

test('heat maps have a legend, and those of A and B have the same one', async ({ page }) => {
  await open(page, '');
  // exp(1.5) − 1.5 × count, for counts from 17 down to 0.
  await expect(card(page, 'Poisson loss').locator('.colour-scale')).toHaveText('−214.48');
  await open(page, 'poisson-loss', 'preset=visits&compare=true&b.prediction=1.5');
  // B's losses span A's, for counts from 10 down to 0: the rest is a thin tail.
  // The largest difference is 77 − exp(1.5) + exp(0.5).
  await expect(card(page, 'Every row’s loss').locator('.colour-scale')).toHaveText(['074.2', /^≤ −10.54.48/]);
  await open(page, 'grid-sample');
  await expect(card(page, 'A beside B').locator('.colour-scale')).toHaveText(['A and B14', /^\|A − B\|00.375/]);
});

test('a legend names NaN and the infinities only where they occur', async ({ page }) => {
  const legend = card(page, 'Cell by cell').locator('.colour-scale > span');
  await open(page, 'adaptive-max-pool', 'preset=wins-twice');
  await expect(legend).toHaveText(['09']);
  await open(page, 'adaptive-max-pool', 'preset=wins-twice&input=1x4:0,nan,2,-inf');
  await expect(legend).toHaveText(['02', 'NaN', '−∞']);
});

test('a grey photo has a ramp, and a colour photo has none', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=aliasing');
  await expect(page.locator('.ramp')).toHaveCount(1);
  await open(page, 'grid-sample', 'preset=shift');
  await expect(page.locator('.colour-scale')).toHaveText('channels from 0 to 1');
  await expect(page.locator('.ramp')).toHaveCount(0);
});

test('a convolution’s tensors and gradients each have a scale of their own', async ({ page }) => {
  await open(page, 'conv-transpose');
  await expect(card(page, 'Cell by cell').locator('.colour-scale')).toHaveText(['input19', 'weight14', 'output436']);
  // A corner keeps 4 + 2 + 2 + 1 of the weight, and the middle all 16. Of the input, 1 + 2 + 4 + 5 and all 45.
  await open(page, 'conv-transpose', 'view=gradient');
  await expect(card(page, 'Gradients').locator('.colour-scale')).toHaveText([
    'gradOutput1',
    '∂L/∂input916',
    '∂L/∂weight1245',
  ]);
});

test('numbers that differ only by rounding have one colour', async ({ page }) => {
  await open(page, 'conv-transpose', 'input=1x1x2:1,0.9999999');
  await expect(card(page, 'Cell by cell').locator('.colour-scale').first()).toHaveText('input1');
});

test('a few huge counts do not turn the map of losses one colour', async ({ page }) => {
  await open(page, 'poisson-loss', 'preset=visits');
  const { data } = await pixelsOf(page, page.getByRole('img', { name: 'losses' }));
  // Viridis has this much red only in its yellow end. A third of the counts are 0, and a fifth are 1.
  const yellow = data.filter((level, at) => at % 4 === 0 && level > 170).length;
  expect(yellow / 20_190).toBeLessThan(0.55);
});
