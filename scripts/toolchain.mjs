// Runs a command with the pinned tools on PATH: node scripts/toolchain.mjs cmake --preset wasm
import { main, run } from './lib/process.mjs';
import { toolchainEnvironment } from './lib/toolchain.mjs';

await main(async () => {
  const [command, ...args] = process.argv.slice(2);
  const env = await toolchainEnvironment({ lint: true });
  if (command) await run(command, args, { env, cwd: process.cwd() });
});
