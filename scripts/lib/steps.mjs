// Runs the steps of `npm test` and `npm run lint`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { outputOf, root, run, ScriptError } from './process.mjs';

/** @typedef {Record<string, () => Promise<unknown>>} Steps */

/**
 * Runs the steps named on the command line, or else the default ones. One that fails does not stop the others.
 * @param {Steps} defaults
 * @param {Steps} [onRequest]
 */
export async function runSteps(defaults, onRequest = {}) {
  const steps = new Map(Object.entries({ ...defaults, ...onRequest }));
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(defaults);
  const unknown = names.find((name) => !steps.has(name));
  if (unknown !== undefined)
    throw new ScriptError(`Expected any of ${[...steps.keys()].join(', ')}; got "${unknown}".`);

  const summary = [];
  let failed = false;
  for (const name of names) {
    console.log(`\n=== ${name} ===`);
    const start = Date.now();
    let problem = '';
    try {
      await steps.get(name)?.();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      problem = `\n${error.message}`.replaceAll('\n', '\n        ');
      failed = true;
    }
    const seconds = Math.round((Date.now() - start) / 1000);
    summary.push(`${problem ? 'FAILED' : 'passed'}  ${name} (${seconds} s)${problem}`);
  }
  if (failed) throw new ScriptError(summary.join('\n'));
  console.log(`\n${summary.join('\n')}`);
}

/**
 * The project's own files, new ones included, whose path from the top of the checkout matches.
 * @param {RegExp} pattern
 */
export function projectFiles(pattern) {
  const listing = outputOf('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  if (listing === undefined) throw new ScriptError('This needs git (apt install git) and a git checkout.');
  return listing.split('\0').filter((file) => pattern.test(file) && existsSync(path.join(root, file)));
}

/** @type {Promise<void> | undefined} */
let packageBuild;

/** Builds dist/, once however many steps need it. */
export const buildPackage = () => (packageBuild ??= run(process.execPath, ['scripts/build-package.mjs']));
