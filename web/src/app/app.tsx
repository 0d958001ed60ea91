import { computed } from '@preact/signals';
import { init } from 'kernlet';
import { useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import { OWN, ownSources } from '../data/sources';
import { importing, opening } from '../state/importing';
import { address, restoreScroll } from '../state/location';
import { notify } from '../state/notices';
import { handOver } from '../state/visits';
import { ErrorText } from '../ui/control';
import { ImportDialog } from '../ui/import-dialog';
import { PageLink } from '../ui/page-link';
import { centreInBar } from '../ui/scroll';
import { Skip, SkipToResult } from '../ui/skip';
import { uncoverFocus } from '../ui/uncover';
import { Navigation } from './navigation';
import { NoticeBar } from './notice-bar';
import { HOME, PHOTO_ROUTES, ROUTES, type Route } from './routes';
import { ThemeButton } from './theme';

const ownPhoto = computed(() => ownSources.value.photo?.url);

function Guarded({ route: { Page } }: { route: Route }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown)) as [unknown, () => void];
  useLayoutEffect(retry, [address.value]);
  return error ? <ErrorText text={`This page failed: ${messageOf(error)}`} /> : <Page />;
}

export function App() {
  const { path, scroll } = address.value;
  const known = [HOME, ...ROUTES].find(
    (candidate) => candidate.path === (candidate.nested ? path.split('/')[0] : path),
  );
  const route = known ?? HOME;
  const main = useRef<HTMLElement>(null);
  const [loading, setLoading] = useState<{ error?: string } | null>({});

  useLayoutEffect(() => {
    init().then(
      () => setLoading(null),
      (error: unknown) => setLoading({ error: messageOf(error) }),
    );
  }, []);
  useLayoutEffect(() => {
    document.title = `${route.label} · Kernlet`;
    scrollTo(0, 0);
    centreInBar(document.querySelector('nav > [aria-current]'));
    if (!known) notify(`There is no page “${path.slice(0, 40)}”, so this is the start page.`, 'error');
    return scroll ? restoreScroll(scroll) : undefined;
  }, [path]);
  useLayoutEffect(() => {
    importing.value = null;
  }, [address.value]);
  // A photo that the visitor opens on one page is in use on all.
  useLayoutEffect(() => {
    for (const other of PHOTO_ROUTES) if (ownPhoto.value && other !== route) handOver(other.path, { photo: OWN });
  }, [ownPhoto.value]);

  return (
    <>
      <SkipToResult />
      <Skip to="content" onSkip={() => main.current?.focus()} />
      <header class="top-bar">
        <PageLink class="brand" page="">
          <img src="./icon.svg" alt="" width="24" height="24" />
          Kernlet
        </PageLink>
        <Navigation current={route} />
        <ThemeButton />
      </header>
      <NoticeBar />
      <ImportDialog />
      <main
        ref={main}
        tabIndex={-1}
        data-busy={opening.value > 0 ? '' : undefined}
        onFocusIn={() => requestAnimationFrame(uncoverFocus)}
      >
        {loading && !loading.error && (
          <div class="placeholder" aria-busy="true">
            Loading Kernlet…
          </div>
        )}
        {loading ? <ErrorText text={loading.error} /> : <Guarded key={route.path} route={route} />}
      </main>
      <footer class="site-footer">
        <p>Every result is computed here, by Kernlet’s WebAssembly build. Your files never leave this browser.</p>
        <p>
          <a href="#/manual/getting-started">Install Kernlet</a> · <a href="#/manual">Manual</a> ·{' '}
          <a href="#/manual/licences">Licences and credits</a>
        </p>
      </footer>
    </>
  );
}
