// npm runs this when it packs Kernlet or installs it from git, which need a build, and also after installing the
// checkout's own dependencies, which does not.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { main, root, run } from './lib/process.mjs';

await main(async () => {
  const { INIT_CWD = root, npm_command = '', npm_config_local_prefix = '' } = process.env;
  const inCheckout = npm_config_local_prefix === root || !path.relative(root, realpathSync(INIT_CWD)).startsWith('..');
  if (inCheckout && !['pack', 'publish'].includes(npm_command)) return;
  // The stdout of `npm pack` is the tarball's name.
  await run(process.execPath, ['scripts/install-dependencies.mjs']);
  await run(process.execPath, ['scripts/build-package.mjs'], { stdio: ['ignore', 2, 2] });
});
