import { appendFile, readFile } from 'node:fs/promises';
import path from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const LICENCES = 'licences.md';

/** Vite lists the licences of the scripts it bundles, but not of what a style sheet imports. */
const styleLicences: Plugin = {
  name: 'style-licences',
  async writeBundle({ dir = '' }) {
    for (const file of ['@picocss/pico/LICENSE.md', '@fontsource-variable/inter/LICENSE']) {
      const text = await readFile(new URL(`../node_modules/${file}`, import.meta.url), 'utf8');
      await appendFile(path.join(dir, LICENCES), `\n## ${path.dirname(file)}\n\n${text}`);
    }
  },
};

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any server.
  base: './',
  worker: { format: 'es' },
  plugins: [styleLicences],
  build: { license: { fileName: LICENCES }, chunkSizeWarningLimit: 700 },
});
