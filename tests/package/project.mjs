// Projects outside the checkout that have installed Kernlet as a user would.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { root } from '../../scripts/lib/process.mjs';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'kernlet-package-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Under `npm test` these would point a nested npm back at the checkout, and make a nested Node report as a test.
const inherited = /^(npm_(package_|lifecycle_|command|config_local_prefix)|INIT_CWD|NODE_TEST_CONTEXT)/;
export const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

/** What a program prints. If it fails, the error holds all of its output. */
export async function output(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** A program of the checkout's own development dependencies. */
export const tool = (name) => path.join(root, 'node_modules/.bin', name);

let packing;

/** The tarball of dist/ as it is now. */
export function tarball() {
  packing ??= output(root, 'npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', scratch);
  return packing.then((report) => path.join(scratch, JSON.parse(report)[0].filename));
}

/** A new project with the files of a folder beside this one, Kernlet (the tarball, unless given) and other packages. */
export async function project(template, { kernlet, packages = [] } = {}) {
  const folder = mkdtempSync(path.join(scratch, 'project-'));
  if (template) cpSync(fileURLToPath(new URL(template, import.meta.url)), folder, { recursive: true });
  const manifest = path.join(folder, 'package.json');
  if (!existsSync(manifest)) writeFileSync(manifest, '{ "name": "user", "private": true, "type": "module" }');
  const flags = ['--include=dev', '--no-audit', '--no-fund', '--prefer-offline'];
  await output(folder, 'npm', 'install', ...flags, kernlet ?? (await tarball()), ...packages);
  return folder;
}

/** What app/first-call.js must report: ones spread by a kernel of 1, 10, 100 at stride 2 overlap in 1 + 100. */
export const firstResult = (threads) => ({ threads, start: [1, 10, 101, 10, 101], length: 256 * 513 });

/** Runs app/first-call.js in a Node. */
export async function firstCallInNode(folder, node, threads) {
  const source = `import { firstCall } from './first-call.js';
    console.log(JSON.stringify(await firstCall(${threads})));`;
  return JSON.parse(await output(folder, node, '--input-type=module', '--eval', source));
}
