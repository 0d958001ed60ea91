import path from 'node:path';
import { expect, test } from '@playwright/test';
import { createServer } from 'vite';
import { root } from '../../../scripts/lib/process.mjs';

// What `npm start` serves is not tree-shaken, so the worker loads modules that the built site leaves out of it.
test('the development server takes the photo through all five operators', async ({ page }) => {
  test.slow();
  const server = await createServer({ root: path.join(root, 'web'), logLevel: 'warn' });
  await server.listen();
  try {
    await page.goto(server.resolvedUrls.local[0]);
    await expect(page.getByText('kernel time')).toHaveCount(5, { timeout: 120_000 });
  } finally {
    await page.goto('about:blank');
    await server.close();
  }
});
