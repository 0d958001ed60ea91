// npm run lint [-- check ...]: formatters in checking mode, linters and the type checker.
import { clangTidy } from './lib/clang-tidy.mjs';
import { main, run } from './lib/process.mjs';
import { buildPackage, projectFiles, runSteps } from './lib/steps.mjs';
import { toolchainEnvironment } from './lib/toolchain.mjs';

await main(async () => {
  const env = await toolchainEnvironment({ lint: true });
  const cpp = projectFiles(/\.(cpp|h)$/);

  await runSteps(
    {
      prettier: () => run('npx', ['prettier', '--check', '.']),
      'clang-format': () => run('clang-format', ['--dry-run', '--Werror', ...cpp], { env }),
      async ruff() {
        await run('ruff', ['check'], { env });
        await run('ruff', ['format', '--check'], { env });
      },
      // Whatever imports 'kernlet' is checked against the built package's types.
      async tsc() {
        await buildPackage();
        for (const project of projectFiles(/^(?!tests\/package\/)(.*\/)?tsconfig\.json$/)) {
          await run('npx', ['tsc', '--project', project, '--noEmit']);
        }
      },
      async eslint() {
        await buildPackage();
        await run('npx', ['eslint', '--max-warnings=0']);
      },
      'clang-tidy': () => clangTidy(projectFiles(/\.cpp$/), env),
    },
    {
      async format() {
        await run('npx', ['prettier', '--write', '--log-level=warn', '.']);
        await run('clang-format', ['-i', ...cpp], { env });
        await run('ruff', ['format'], { env });
      },
    },
  );
});
