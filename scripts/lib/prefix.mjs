// Pinned conda-forge packages, installed once into a per-user cache.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import { findProgram, isExecutable, run, ScriptError } from './process.mjs';

/**
 * @typedef {object} Prefix
 * @property {string} name
 * @property {readonly string[]} packages conda-forge specifications.
 * @property {readonly string[]} [programs] Linked into `programs/`, which can go on PATH without the rest of `bin/`.
 */

export const cacheFolder = path.resolve(
  process.env.KERNLET_CACHE || path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'kernlet'),
);

export const howToGetConda =
  'Install micromamba (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html), ' +
  'mamba or conda, and put it on PATH.';

/** An activated shell has these as functions, and names the program in a variable. */
export function findConda() {
  const { MAMBA_EXE = '', CONDA_EXE = '' } = process.env;
  return [MAMBA_EXE, findProgram('micromamba', 'mamba', 'conda') ?? '', CONDA_EXE].find(isExecutable);
}

/**
 * Named after its contents, so that checkouts with different pins share one cache.
 * @param {Prefix} prefix
 */
function folderOf({ name, packages, programs }) {
  const digest = createHash('sha256').update(JSON.stringify({ packages, programs })).digest('hex');
  return path.join(cacheFolder, `${name}-${digest.slice(0, 8)}`);
}

/** @param {Prefix} prefix */
const stampOf = (prefix) => path.join(folderOf(prefix), '.complete');

/** @param {Prefix} prefix */
export const isAvailable = (prefix) => existsSync(stampOf(prefix)) || findConda() !== undefined;

/** @param {string} folder */
async function lock(folder) {
  // The holder keeps the lock fresh, so that of a killed run goes stale and is taken over.
  const options = { realpath: false, stale: 30_000 };
  try {
    return await lockfile.lock(folder, options);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ELOCKED') throw error;
    console.error(`Waiting for another run that is installing ${folder} ...`);
    return lockfile.lock(folder, { ...options, retries: { retries: 3600, factor: 1, minTimeout: 1000 } });
  }
}

/**
 * A prefix cannot be moved, so it is made in place and stamped last; one without a stamp is started afresh.
 * @param {Prefix} prefix
 * @param {string} conda
 */
async function create(prefix, conda) {
  const folder = folderOf(prefix);
  console.error(`Installing ${prefix.packages.join(', ')} into ${folder} (once) ...`);
  rmSync(folder, { recursive: true, force: true });
  const args = ['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
  // Progress goes to stderr: the caller's stdout may be data.
  await run(conda, [...args, ...prefix.packages], { stdio: ['ignore', 2, 2] });
  mkdirSync(path.join(folder, 'programs'));
  for (const program of prefix.programs ?? []) {
    symlinkSync(path.join('..', 'bin', program), path.join(folder, 'programs', program));
  }
  writeFileSync(stampOf(prefix), '');
}

/**
 * Installs a prefix unless the cache has it, and gives its folder.
 * @param {Prefix} prefix
 */
export async function ensurePrefix(prefix) {
  const folder = folderOf(prefix);
  if (existsSync(stampOf(prefix))) return folder;
  const conda = findConda();
  if (!conda) throw new ScriptError(`This needs ${prefix.packages.join(', ')} from conda-forge.\n${howToGetConda}`);
  try {
    mkdirSync(cacheFolder, { recursive: true });
  } catch (error) {
    throw new ScriptError(`Cannot create the cache (${String(error)}). Set KERNLET_CACHE to a writable folder.`);
  }
  const release = await lock(folder);
  try {
    if (!existsSync(stampOf(prefix))) await create(prefix, conda);
  } finally {
    await release();
  }
  return folder;
}
