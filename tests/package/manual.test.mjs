// Runs each ```js block of these pages in a project that has installed the package. A block is a whole module, and each
// of its console.log lines ends in a comment that is the line printed. One that uses `document` runs in Chromium.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/lib/process.mjs';
import { browser, served } from './pages.mjs';
import { output, project } from './project.mjs';
import { reluModel } from './relu-model.mjs';

const PAGES = [
  'README.md',
  'docs/getting-started.md',
  'docs/javascript.md',
  'docs/memory-and-threads.md',
  'docs/gradients.md',
  'docs/companions.md',
];

const folder = await project(undefined, { packages: ['onnxruntime-web@1.31.1'] });
writeFileSync(path.join(folder, 'model.onnx'), reluModel());
const imports = { kernlet: '/node_modules/kernlet/dist/index.js' };
writeFileSync(path.join(folder, 'index.html'), `<script type="importmap">${JSON.stringify({ imports })}</script>`);

async function printedInChromium(t, file) {
  const page = await browser.newPage();
  await page.goto(await served(t, folder));
  return page.evaluate(async (address) => {
    let printed = '';
    console.log = (...values) => (printed += `${values.join(' ')}\n`);
    await import(address);
    return printed;
  }, `/${file}`);
}

for (const page of PAGES) {
  const blocks = [...readFileSync(path.join(root, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)];
  test(`${page} has examples`, () => assert.ok(blocks.length > 0));
  blocks.forEach(([, code], index) =>
    test(`${page}, example ${index + 1}`, async (t) => {
      const file = `${path.basename(page, '.md')}-${index}.js`;
      writeFileSync(path.join(folder, file), code);
      const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g)].map(([, line]) => line).join('');
      const inPage = code.includes('document.');
      assert.equal(await (inPage ? printedInChromium(t, file) : output(folder, process.execPath, file)), expected);
    }),
  );
}
