import { defineConfig } from '@playwright/test';
import { chromiumLaunchOptions } from './scripts/lib/chromium.mjs';
import { plainOrigin } from './scripts/lib/server.mjs';

export default defineConfig({
  workers: 1,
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
      name: 'playground',
      testDir: 'tests/browser/playground',
      testMatch: '**/*.spec.ts',
      use: { baseURL: `${plainOrigin}/web/dist/` },
    },
  ],
});
