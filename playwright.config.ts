import path from 'node:path';
import { defineConfig } from '@playwright/test';
import { chromiumLaunchOptions } from './scripts/lib/chromium.mjs';
import { findProgram } from './scripts/lib/process.mjs';
import { plainOrigin } from './scripts/lib/server.mjs';

const firefox = findProgram('firefox-esr', 'firefox');
/** With no name look-ups, Firefox reaches nothing but the tests' own server. */
const OFFLINE = { 'network.dns.disabled': true, 'network.trr.mode': 5, 'network.proxy.type': 0 };
const downloadsPath = path.join(import.meta.dirname, 'build/firefox-downloads');
/** These build the native library, all in one folder, so they take turns. */
const COMPILING = ['model-code.spec.ts', 'snippets.spec.ts'];
const playground = { testDir: 'tests/browser/playground', use: { baseURL: `${plainOrigin}/web/dist/` } };

export default defineConfig({
  workers: 2,
  timeout: 60_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: chromiumLaunchOptions() },
  webServer: { command: 'node scripts/serve.mjs', url: plainOrigin },
  projects: [
    {
      name: 'library',
      testDir: 'tests/browser',
      testMatch: '**/*.spec.ts',
      testIgnore: '**/tests/browser/playground/**',
      use: { baseURL: plainOrigin },
    },
    {
      // The built site, as it is deployed: under a sub-path and with no special headers.
      ...playground,
      name: 'playground',
      testMatch: '**/*.spec.ts',
      testIgnore: COMPILING,
    },
    { ...playground, name: 'copied-code', testMatch: COMPILING, workers: 1 },
    {
      // Browsers differ in how they decode and save. This drives an ordinary Firefox, over WebDriver BiDi.
      // Playwright is held at 1.64, as later ones send emulation.setMediaFeaturesOverride, which Firefox 157 lacks.
      ...playground,
      name: 'firefox',
      testMatch: firefox ? ['files.spec.ts', 'saving.spec.ts', 'importing.spec.ts'] : [],
      // The tests watch one folder for its downloads.
      workers: 1,
      use: {
        ...playground.use,
        browserName: 'firefox',
        channel: 'moz-firefox',
        launchOptions: firefox ? { executablePath: firefox, firefoxUserPrefs: OFFLINE, downloadsPath } : {},
      },
    },
  ],
});
