import { useState } from 'preact/hooks';
import type { Entry } from './chapters';
import type { RenderedChapter } from './markdown';

interface ContentsProps {
  contents: readonly Entry[];
  current: string;
}

/** The chapters, and the sections of the open one. On a narrow screen it folds away. */
export function Contents({ contents, current, sections }: ContentsProps & Pick<RenderedChapter, 'sections'>) {
  const [open, setOpen] = useState(false);
  return (
    <nav class="contents" aria-label="Manual">
      <button type="button" class="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        Contents
      </button>
      <div class="chapters" onClick={() => setOpen(false)}>
        {contents.map(({ name, title }) => (
          <div key={name}>
            <a href={`#/manual/${name}`} aria-current={name === current ? 'page' : undefined}>
              {title}
            </a>
            {name === current &&
              sections.map((section) => (
                <a key={section.anchor} class="section" href={`#/manual/${name}?at=${section.anchor}`}>
                  {section.title}
                </a>
              ))}
          </div>
        ))}
      </div>
    </nav>
  );
}

export function Neighbours({ contents, current }: ContentsProps) {
  const place = contents.findIndex(({ name }) => name === current);
  const [previous, next] = [contents[place - 1], contents[place + 1]];
  return (
    <div class="neighbours">
      {previous && (
        <a href={`#/manual/${previous.name}`} rel="prev">
          ← {previous.title}
        </a>
      )}
      {next && (
        <a href={`#/manual/${next.name}`} rel="next">
          {next.title} →
        </a>
      )}
    </div>
  );
}
