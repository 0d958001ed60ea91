import { Marked, type Tokens } from 'marked';
import { highlight } from '../../code/highlight';
import type { Language } from '../../code/literals';
import { chapterOf, imageAddress, loadChapter } from './chapters';

const LANGUAGES: Readonly<Record<string, Language>> = {
  js: 'javascript',
  ts: 'javascript',
  cpp: 'cpp',
  python: 'python',
};

/** A heading's anchor, as GitHub makes it. */
const slugOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

export interface RenderedChapter {
  readonly html: string;
  readonly sections: readonly { readonly anchor: string; readonly title: string }[];
}

/** A chapter of the manual as HTML, with its links turned into the site's own. */
export async function renderChapter(name: string): Promise<RenderedChapter> {
  const sections: RenderedChapter['sections'][number][] = [];
  const { text, folder } = await loadChapter(name);
  const fileAt = (href: string): string => new URL(href, `file:///${folder}`).pathname.slice(1);
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        if (depth === 2) sections.push({ anchor: slugOf(text), title: text.replaceAll('`', '') });
        return `<h${depth} id="${slugOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      code({ text, lang = '' }) {
        const language = LANGUAGES[lang];
        return language ? `<pre><code>${highlight(text, language)}</code></pre>` : false;
      },
      link({ href, tokens }) {
        if (URL.canParse(href)) return false;
        const [path = '', anchor] = href.split('#');
        const chapter = path === '' ? name : chapterOf(fileAt(path));
        const label = this.parser.parseInline(tokens);
        // Source files do not ship with the site.
        if (chapter === undefined) return label;
        return `<a href="#/manual/${chapter}${anchor ? `?at=${anchor}` : ''}">${label}</a>`;
      },
    },
    async walkTokens(token) {
      if (token.type === 'image') token.href = imageAddress(fileAt(token.href as string)) ?? '';
      if (token.type !== 'link') return;
      // The site has no files, so a link that is named after one takes its chapter's title.
      const link = token as Tokens.Link;
      const chapter = /\.md`?$/.test(link.text) ? chapterOf(fileAt(link.href)) : undefined;
      const title = chapter && /^# (.+)/.exec((await loadChapter(chapter)).text)?.[1];
      if (title) link.tokens = [{ type: 'text', raw: title, text: title }];
    },
  });
  const html = await marked.parse(text, { async: true });
  // What may scroll sideways must take the keyboard's focus.
  return { html: html.replace(/<(pre|table)>/g, '<$1 tabindex="0">'), sections };
}
