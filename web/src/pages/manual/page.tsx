import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../data/format';
import { address } from '../../state/location';
import { ErrorText } from '../../ui/control';

/** The README, a page of docs/ or the licences, by the rest of the path. */
export function ManualPage() {
  const { path, query } = address.value;
  const name = path.split('/').slice(1).join('/');
  const [shown, show] = useState<{ name?: string; html?: string; error?: string }>({});

  useLayoutEffect(() => {
    let current = true;
    import('./markdown')
      .then(({ renderChapter }) => renderChapter(name))
      .then(
        (html) => current && show({ name, html }),
        (error: unknown) => current && show({ name, error: messageOf(error) }),
      );
    return () => {
      current = false;
    };
  }, [name]);
  useLayoutEffect(() => {
    document.getElementById(new URLSearchParams(query).get('at') ?? '')?.scrollIntoView();
  }, [shown, query]);

  return (
    <div class="manual" data-busy={shown.name === name ? undefined : ''}>
      {name !== '' && <a href="#/manual">← The manual</a>}
      <ErrorText text={shown.error} />
      {/* The text is the repository's own. The address only chooses among its files. */}
      {shown.html && <div class="card prose" dangerouslySetInnerHTML={{ __html: shown.html }} />}
    </div>
  );
}
