// Installs the npm dependencies, unless those of the lock file are already there.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { main, root, run, ScriptError } from './lib/process.mjs';

/** @typedef {Record<string, { version?: string, optional?: boolean } | undefined>} Packages */

/**
 * @param {string} file
 * @returns {Packages}
 */
function packagesIn(file) {
  const full = path.join(root, file);
  /** @type {unknown} */
  const lock = existsSync(full) ? JSON.parse(readFileSync(full, 'utf8')) : { packages: {} };
  return /** @type {{ packages: Packages }} */ (lock).packages;
}

await main(async () => {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19) || major === 21 || (major === 22 && minor < 13)) {
    throw new ScriptError(
      `Building Kernlet needs Node 20.19, 22.13 or later; this is ${process.version}. Get one from https://nodejs.org.`,
    );
  }
  // npm records here what a finished install put in place.
  const installed = packagesIn('node_modules/.package-lock.json');
  const outdated = Object.entries(packagesIn('package-lock.json')).some(
    ([name, wanted]) => name !== '' && !wanted?.optional && installed[name]?.version !== wanted?.version,
  );
  if (!outdated) return;
  console.error('Installing the npm dependencies ...');
  await run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { stdio: ['ignore', 2, 2] });
});
