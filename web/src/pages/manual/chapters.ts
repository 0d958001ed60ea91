// The repository's own Markdown. Files are named by their path from its root.

const UP = '../../../../';
const TEXTS = import.meta.glob<string>(
  ['../../../../{README.md,THIRD_PARTY_NOTICES.md,LICENSE}', '../../../../docs/*.md'],
  { query: '?raw', import: 'default' },
);
const IMAGES = import.meta.glob<string>('../../../../docs/**/*.{png,svg}', {
  query: '?url',
  import: 'default',
  eager: true,
});

const OVERVIEW = 'overview';
const LICENCES = 'licences';
const LICENCE_FILES = ['LICENSE', 'THIRD_PARTY_NOTICES.md', 'web/public/samples/CREDITS.md'];

/** Markdown, and the folder that its links start from. */
export interface Chapter {
  readonly text: string;
  readonly folder: string;
}

export const imageAddress = (file: string): string | undefined => IMAGES[UP + file];

/** The name of the chapter that shows `file`, if one does. */
export function chapterOf(file: string): string | undefined {
  if (LICENCE_FILES.includes(file)) return LICENCES;
  if (file === 'README.md') return OVERVIEW;
  return UP + file in TEXTS ? /^docs\/(.+)\.md$/.exec(file)?.[1] : undefined;
}

async function textOf(file: string): Promise<string> {
  const load = TEXTS[UP + file];
  if (!load) throw new Error('The manual has no such page.');
  return load();
}

async function shipped(file: string): Promise<string> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be loaded (HTTP ${response.status}).`);
  return response.text();
}

const demoted = (text: string): string => text.replace(/^#/gm, '##');
const verbatim = (text: string): string => `\`\`\`\`text\n${text.trim()}\n\`\`\`\``;

/** The list that the build writes: a heading for each library, then its licence as plain text. */
async function libraries(): Promise<string> {
  if (import.meta.env.DEV) return 'The built site lists them here.';
  const [, ...entries] = (await shipped('licences.md')).split(/^## (?=\S+(?: - .*)?$)/m);
  return entries
    .map((entry) => entry.replace(/^(.*)([^]*)/, (_, name: string, text: string) => `### ${name}\n\n${verbatim(text)}`))
    .join('\n\n');
}

async function licences(): Promise<string> {
  const parts = [
    '# Licences and credits',
    demoted(await shipped('samples/CREDITS.md')),
    '## Kernlet',
    verbatim(await textOf('LICENSE')),
    demoted(await textOf('THIRD_PARTY_NOTICES.md')),
    '## The playground’s libraries and typeface',
    await libraries(),
  ];
  return parts.join('\n\n');
}

export async function loadChapter(name: string): Promise<Chapter> {
  if (name === LICENCES) return { text: await licences(), folder: '' };
  if (name === OVERVIEW) return { text: await textOf('README.md'), folder: '' };
  return { text: await textOf(`docs/${name}.md`), folder: 'docs/' };
}

export interface Entry {
  readonly name: string;
  readonly title: string;
}

/** Every chapter, in the order and under the titles of the README's table. */
export async function loadContents(): Promise<Entry[]> {
  const rows = (await textOf('README.md')).matchAll(/^\| \[(.+?)\]\(docs\/(.+?)\.md\)/gm);
  return [
    ...Array.from(rows, ([, title = '', name = '']) => ({ name, title })),
    { name: OVERVIEW, title: 'About Kernlet' },
    { name: LICENCES, title: 'Licences and credits' },
  ];
}
