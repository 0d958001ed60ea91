import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/lib/process.mjs';

/** The pages whose code is excerpts of the sources, and not programs. */
const EXCERPTS = ['architecture.md'];

/** The code blocks of one language in the README and docs/, each named after its page and its place there. */
export function manualBlocks(language) {
  const chapters = readdirSync(path.join(root, 'docs')).filter(
    (file) => file.endsWith('.md') && !EXCERPTS.includes(file),
  );
  const fenced = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms');
  return ['README.md', ...chapters.map((file) => `docs/${file}`)].flatMap((page) =>
    Array.from(readFileSync(path.join(root, page), 'utf8').matchAll(fenced), ([, code], index) => ({
      name: `${path.basename(page, '.md')}-${index + 1}`,
      code,
    })),
  );
}
