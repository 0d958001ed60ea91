// Which Chromium the tests and benchmarks drive.
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findProgram, run, ScriptError } from './process.mjs';

/** The one that KERNLET_CHROMIUM names, else the one on PATH, else where Playwright keeps its own. */
export function findChromium() {
  const setting = process.env.KERNLET_CHROMIUM;
  if (!setting) {
    const onPath = findProgram('chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome');
    return onPath ?? chromium.executablePath();
  }
  const chosen = findProgram(setting);
  if (!chosen) throw new ScriptError(`KERNLET_CHROMIUM is "${setting}", which is not a program.`);
  return chosen;
}

/** Has Playwright download its Chromium if the machine has none. */
export async function ensureChromium() {
  if (existsSync(findChromium())) return;
  await run('npx', ['playwright', 'install', '--no-shell', 'chromium']).catch(() => {
    throw new ScriptError(
      'No Chromium was found, and Playwright could not download its own.\n' +
        'Install one (apt install chromium), or set KERNLET_CHROMIUM to the path of Chromium or Chrome.',
    );
  });
}

/** For Playwright's `chromium.launch`. */
export function chromiumLaunchOptions() {
  return { executablePath: findChromium(), args: ['--disable-quic'] };
}
