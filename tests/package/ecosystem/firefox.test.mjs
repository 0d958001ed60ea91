// Playwright drives only its own build of Firefox, so the page reports its result by going to an address of ours.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { ensurePrefix } from '../../../scripts/lib/prefix.mjs';
import { findProgram } from '../../../scripts/lib/process.mjs';
import { ISOLATION, served, unbundledApp } from '../pages.mjs';
import { firstResult, output } from '../project.mjs';

// With no name look-ups, Firefox reaches nothing but the test's own servers.
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
};

const firefox =
  findProgram('firefox', 'firefox-esr') ??
  path.join(await ensurePrefix({ name: 'firefox', packages: ['firefox'] }), 'bin/FirefoxApp/firefox');

async function shownInFirefox(t, threads, headers) {
  const listener = createServer((_, response) => response.end());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close().closeAllConnections());

  const folder = await unbundledApp();
  appendFileSync(
    path.join(folder, 'main.js'),
    `const shown = document.querySelector('output');
    const report = () => (location = 'http://127.0.0.1:${listener.address().port}/' + encodeURIComponent(shown.value));
    new MutationObserver(report).observe(shown, { childList: true });`,
  );
  const profile = mkdtempSync(path.join(folder, 'profile-'));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(path.join(profile, 'user.js'), lines.join(''));

  const url = `${await served(t, folder, headers)}/?threads=${threads}`;
  const running = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, url], { stdio: 'ignore' });
  t.after(() => running.kill() && once(running, 'exit'));
  const [request] = await once(listener, 'request', { signal: AbortSignal.timeout(180_000) });
  return JSON.parse(decodeURIComponent(request.url.slice(1)));
}

const version = (await output('.', firefox, '--version')).trim();

test(`${version}, on one thread for want of isolation`, async (t) => {
  assert.deepEqual(await shownInFirefox(t, 2), { page: firstResult(1), worker: firstResult(1) });
});

test(`${version}, on two threads`, async (t) => {
  assert.deepEqual(await shownInFirefox(t, 2, ISOLATION), { page: firstResult(2), worker: firstResult(2) });
});
