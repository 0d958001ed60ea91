import { appendFile, readFile } from 'node:fs/promises';
import path from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const LICENCES = 'licences.md';

const OTHER_LICENCES = [
  '@picocss/pico/LICENSE.md',
  '@fontsource-variable/inter/LICENSE',
  '@jsquash/png/codec/LICENSE.codec.md',
  '@jsquash/webp/codec/LICENSE.codec.md',
  'crc-32/LICENSE',
  '@dagrejs/dagre/LICENSE',
  '@dagrejs/graphlib/LICENSE',
];

const installed = (file: string): Promise<string> =>
  readFile(new URL(`../node_modules/${file}`, import.meta.url), 'utf8');

/** Vite lists the licences of the page's scripts, but not of models, or of what a style sheet or the worker imports. */
const otherLicences: Plugin = {
  name: 'other-licences',
  async writeBundle({ dir = '' }) {
    const add = (name: string, text: string) => appendFile(path.join(dir, LICENCES), `\n## ${name}\n\n${text}`);
    for (const file of OTHER_LICENCES) await add(path.dirname(file), await installed(file));
    // The text detector's package lacks its licence, so the words come from another under the same one.
    const [apache = ''] = (await installed('@jsquash/png/LICENSE')).split('APPENDIX');
    await add('PP-OCRv4', `Copyright (c) 2016 PaddlePaddle Authors. All Rights Reserved\n\n${apache}`);
  },
};

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any server.
  base: './',
  worker: { format: 'es' },
  // The development server does not look into the worker, and would lose the decoders' .wasm files by bundling them.
  optimizeDeps: { include: ['crc-32', '@dagrejs/dagre'], exclude: ['@jsquash/png', '@jsquash/webp'] },
  plugins: [otherLicences],
  build: { license: { fileName: LICENCES }, chunkSizeWarningLimit: 700 },
});
