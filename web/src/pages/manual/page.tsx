import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../data/format';
import { address } from '../../state/location';
import { remember } from '../../state/visits';
import { ErrorText } from '../../ui/control';
import { loadContents, type Entry } from './chapters';
import { Contents, Neighbours } from './contents';
import type { RenderedChapter } from './markdown';

const FIRST_CHAPTER = 'getting-started';

/** A page of docs/, the README or the licences, by the rest of the path. */
export function ManualPage() {
  const { path, query, scroll } = address.value;
  const name = path.split('/').slice(1).join('/') || FIRST_CHAPTER;
  const [contents, setContents] = useState<readonly Entry[]>([]);
  const [shown, show] = useState<{ name?: string; chapter?: RenderedChapter; error?: string }>({});

  useLayoutEffect(() => {
    let current = true;
    Promise.all([import('./markdown'), loadContents()])
      .then(([{ renderChapter }, entries]) => {
        setContents(entries);
        return renderChapter(name);
      })
      .then(
        (chapter) => current && show({ name, chapter }),
        (error: unknown) => current && show({ name, error: messageOf(error) }),
      );
    return () => {
      current = false;
    };
  }, [name]);
  useLayoutEffect(() => {
    const section = document.getElementById(new URLSearchParams(query).get('at') ?? '');
    if (section && scroll === undefined) section.scrollIntoView();
    else scrollTo(0, scroll ?? 0);
    remember('manual', address.value);
  }, [shown, address.value]);

  const place = { contents, current: shown.name ?? name };
  return (
    <div class="manual" data-busy={shown.name === name ? undefined : ''}>
      <Contents {...place} sections={shown.chapter?.sections ?? []} />
      <div class="chapter">
        <ErrorText text={shown.error} />
        {shown.chapter && (
          <>
            {/* The text is the repository's own. The address only chooses among its files. */}
            <div class="card prose" dangerouslySetInnerHTML={{ __html: shown.chapter.html }} />
            <Neighbours {...place} />
          </>
        )}
      </div>
    </div>
  );
}
