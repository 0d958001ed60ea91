import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any server.
  base: './',
  worker: { format: 'es' },
  build: { license: { fileName: 'licences.md' }, chunkSizeWarningLimit: 700 },
});
