// Runs each ```js block of the manual in a project that has installed the package. A block is a whole module, and each
// of its console.log lines ends in a comment that is the line printed. One that uses `document` runs in Chromium.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/lib/process.mjs';
import * as onnx from '../onnx/write.mjs';
import { manualBlocks } from './manual-blocks.mjs';
import { browser, served } from './pages.mjs';
import { output, project } from './project.mjs';

const folder = await project(undefined, { packages: ['onnxruntime-web@1.31.1'] });
writeFileSync(
  path.join(folder, 'model.onnx'),
  onnx.model([onnx.node('Relu', 'x', 'y'), onnx.input('x'), onnx.output('y')]),
);
copyFileSync(path.join(root, 'tests/examples/data/denoiser.pth'), path.join(folder, 'denoiser.pth'));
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

const blocks = manualBlocks('js');
test('the manual has examples', () => assert.ok(blocks.length > 0));

for (const { name, code } of blocks) {
  test(`the manual's example ${name}`, async (t) => {
    const file = `${name}.js`;
    writeFileSync(path.join(folder, file), code);
    const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g)].map(([, line]) => line).join('');
    const inPage = code.includes('document.');
    assert.equal(await (inPage ? printedInChromium(t, file) : output(folder, process.execPath, file)), expected);
  });
}
