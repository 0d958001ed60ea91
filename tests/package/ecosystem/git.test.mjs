import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../../scripts/lib/process.mjs';
import { firstCallInNode, firstResult, output, project } from '../project.mjs';

test("npm install from a git URL builds the checkout's last commit", async () => {
  const commit = (await output(root, 'git', 'rev-parse', 'HEAD')).trim();
  const folder = await project('app', { kernlet: `git+${pathToFileURL(root)}#${commit}` });
  for (const threads of [1, 2]) {
    assert.deepEqual(await firstCallInNode(folder, process.execPath, threads), firstResult(threads));
  }
});
