import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toolchainEnvironment } from '../../scripts/lib/toolchain.mjs';
import { firstCallInNode, firstResult, output, project, tool } from './project.mjs';

const app = await project('app');
// Emscripten brings a recent Node of its own.
const { EM_NODE_JS, EMSDK_NODE } = await toolchainEnvironment();

for (const node of new Set([process.execPath, EM_NODE_JS ?? EMSDK_NODE ?? process.execPath])) {
  const version = (await output(app, node, '--version')).trim();
  const canRequire = (await output(app, node, '--print', 'process.features.require_module')).includes('true');

  test(`import, in Node ${version}`, async () => {
    for (const threads of [1, 2]) assert.deepEqual(await firstCallInNode(app, node, threads), firstResult(threads));
  });

  test(`require, in Node ${version}`, { skip: !canRequire && 'it cannot require an ES module' }, async () => {
    const source = "const k = require('kernlet'); k.init().then(() => console.log(`${k.tensor(2.5).to('int32')}`));";
    assert.equal(
      await output(app, node, '--input-type=commonjs', '--eval', source),
      'tensor(2, shape=[], dtype=int32)\n',
    );
  });
}

test('strict TypeScript, with bundler and with nodenext resolution', async () => {
  const folder = await project('types');
  const strict = [
    '--strict',
    '--exactOptionalPropertyTypes',
    '--skipLibCheck',
    'false',
    '--target',
    'es2022',
    'use.ts',
  ];
  await output(folder, tool('tsc'), ...strict, '--module', 'preserve', '--moduleResolution', 'bundler', '--noEmit');
  // With neither the DOM's types nor Node's.
  await output(folder, tool('tsc'), ...strict, '--module', 'nodenext', '--lib', 'es2022');
  await output(folder, process.execPath, 'use.js');
});
