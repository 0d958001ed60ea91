// The set-up scripts, against a stand-in for micromamba and an empty cache.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../scripts/lib/process.mjs';

const install = `const { ensurePrefix } = await import('./scripts/lib/prefix.mjs');
  console.log(await ensurePrefix({ name: 'tool', packages: ['tool=1'] }));`;
const findToolchain = `const { toolchainEnvironment } = await import('./scripts/lib/toolchain.mjs');
  console.log(JSON.stringify(await toolchainEnvironment()));`;

/** A machine that has only the given shell scripts on its PATH. */
function machine(context, programs) {
  const home = fs.mkdtempSync(path.join(tmpdir(), 'kernlet machine '));
  context.after(() => fs.rmSync(home, { recursive: true, force: true }));
  const add = (name, body) =>
    fs.writeFileSync(path.join(home, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
  for (const [name, body] of Object.entries(programs)) add(name, body);

  function start(body, settings = {}) {
    const script = `const { main } = await import('./scripts/lib/process.mjs'); await main(async () => { ${body} });`;
    const env = { HOME: home, PATH: home, ...settings };
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: root, env, detached: true });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
    const finished = once(child, 'close').then(([code]) => ({ code, ...output }));
    return Object.assign(finished, { kill: (signal) => process.kill(-child.pid, signal) });
  }
  return { home, add, start };
}

// The prefix is the fourth argument.
const workingConda = 'echo run >> "$HOME/log"; sleep 0.5; mkdir "$4"';

test('racing runs install a prefix once, and later runs need no conda', async (context) => {
  const { home, start } = machine(context, { micromamba: workingConda });
  const results = await Promise.all([start(install), start(install), start(install)]);
  fs.rmSync(path.join(home, 'micromamba'));
  results.push(await start(install));
  for (const { code, stdout } of results) assert.deepEqual([code, stdout], [0, results[0].stdout]);
  assert.ok(results[0].stdout.startsWith(path.join(home, '.cache', 'kernlet')));
  assert.equal(fs.readFileSync(path.join(home, 'log'), 'utf8'), 'run\n');
});

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`an install stopped by ${signal} is started afresh`, async (context) => {
    const { home, add, start } = machine(context, { conda: 'mkdir -p "$4/half"; touch "$HOME/started"; sleep 60' });
    const interrupted = start(install);
    while (!fs.existsSync(path.join(home, 'started'))) await setTimeout(20);
    interrupted.kill(signal);
    await interrupted;
    // Ages the lock that a killed run leaves, rather than wait for it to go stale.
    const cache = path.join(home, '.cache', 'kernlet');
    for (const name of fs.readdirSync(cache)) fs.utimesSync(path.join(cache, name), 0, 0);

    add('conda', workingConda);
    const { code, stdout } = await start(install);
    assert.equal(code, 0);
    assert.ok(!fs.existsSync(path.join(stdout.trim(), 'half')));
  });
}

test('a failed install is reported and tried again', async (context) => {
  const { add, start } = machine(context, { mamba: 'mkdir "$4"; echo "no network"; exit 1' });
  const failure = await start(install);
  assert.equal(failure.code, 1);
  assert.match(failure.stderr, /no network/);
  add('mamba', workingConda);
  assert.equal((await start(install)).code, 0);
});

test('an activated emsdk is used as it is', async (context) => {
  const { home, start } = machine(context, { emcc: 'echo 4.0.9', cmake: '', ctest: '', ninja: '' });
  const env = JSON.parse((await start(findToolchain, { EMSDK: home })).stdout);
  assert.deepEqual([env.EMSCRIPTEN_ROOT, env.PATH, env.EM_CONFIG], [fs.realpathSync(home), home, undefined]);
});

for (const [what, programs, message] of [
  ['no Emscripten', {}, /Install micromamba.*emsdk install 4\.0\.9/s],
  ['an old emsdk', { emcc: 'echo 3.1.6' }, /Not using the activated Emscripten 3\.1\.6.*emsdk install/s],
  ['no Ninja', { emcc: 'echo 4.0.9', cmake: '', ctest: '' }, /Not on PATH: ninja.*apt install cmake ninja-build/s],
]) {
  test(`with ${what}, the message says what to install`, async (context) => {
    const { home, start } = machine(context, programs);
    const { code, stderr } = await start(findToolchain, { EMSDK: home });
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^ +at /m);
  });
}

const on = (platform, arch) =>
  `Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });`;

for (const [platform, arch, message] of [
  ['linux', 'arm64', /conda-forge builds Emscripten .* not for linux on arm64.*npm pack.*emsdk install 4\.0\.9/s],
  ['linux', 'x64', /no such package\s+Failed [^\n]*\n$/],
  ['win32', 'x64', /Windows.*WSL/],
]) {
  test(`on ${platform} and ${arch}, a conda that finds no Emscripten is explained if the platform is the cause`, async (context) => {
    const { start } = machine(context, { micromamba: 'echo no such package; exit 1' });
    const { code, stderr } = await start(on(platform, arch) + findToolchain);
    assert.equal(code, 1);
    assert.match(stderr, message);
  });
}

test('where conda-forge has no Emscripten, an activated emsdk will do', async (context) => {
  const { home, start } = machine(context, { emcc: 'echo 4.0.9', cmake: '', ctest: '', ninja: '' });
  const { stdout } = await start(on('linux', 'arm64') + findToolchain, { EMSDK: home });
  assert.equal(JSON.parse(stdout).EMSCRIPTEN_ROOT, fs.realpathSync(home));
});

test('Chromium is the one in the setting, else the one on PATH', async (context) => {
  const { home, start } = machine(context, { chromium: '', other: '' });
  const find = `console.log((await import('./scripts/lib/chromium.mjs')).findChromium());`;
  const other = path.join(home, 'other');
  assert.equal((await start(find)).stdout.trim(), path.join(home, 'chromium'));
  assert.equal((await start(find, { KERNLET_CHROMIUM: other })).stdout.trim(), other);
  assert.match((await start(find, { KERNLET_CHROMIUM: '/missing' })).stderr, /"\/missing", which is not a program/);
});
