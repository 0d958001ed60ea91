import { init } from 'kernlet';
import { useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import { address } from '../state/location';
import { callRefused, dismissNotice, notice, notify } from '../state/notices';
import { ErrorText } from '../ui/control';
import { centreInBar } from '../ui/scroll';
import { Skip, SkipToResult } from '../ui/skip';
import { HOME, OPERATOR_ROUTES, OTHER_ROUTES, RECIPE_ROUTES, ROUTES, type Route } from './routes';
import { ThemeButton } from './theme';

function NoticeBar() {
  const shown = notice.value;
  const inVain = shown?.kind === 'info' && callRefused.value;
  return (
    <div class="notices" role="status">
      {shown && (
        <div class="notice" data-kind={inVain ? 'error' : shown.kind}>
          <p>
            {shown.text}
            {inVain && ' But the call is refused.'}
          </p>
          <button type="button" class="quiet small" onClick={dismissNotice}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

function Guarded({ route: { Page } }: { route: Route }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown)) as [unknown, () => void];
  useLayoutEffect(retry, [address.value]);
  return error ? <ErrorText text={`This page failed: ${messageOf(error)}`} /> : <Page />;
}

export function App() {
  const { path } = address.value;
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
    centreInBar(document.querySelector('nav [aria-current]'));
    if (!known) notify(`There is no page “${path.slice(0, 40)}”, so this is the start page.`, 'error');
  }, [path]);
  const linkTo = (link: Route) => (
    <a key={link.path} href={`#/${link.path}`} aria-current={link === route ? 'page' : undefined}>
      {link.label}
    </a>
  );

  return (
    <>
      <SkipToResult />
      <Skip to="content" onSkip={() => main.current?.focus()} />
      <header class="top-bar">
        <a class="brand" href="#/">
          <img src="./icon.svg" alt="" width="24" height="24" />
          Kernlet
        </a>
        <nav aria-label="Pages">
          {OPERATOR_ROUTES.map(linkTo)}
          <span class="nav-group" role="group" aria-label="Recipes">
            <span aria-hidden="true">Recipes</span>
            {RECIPE_ROUTES.map(linkTo)}
          </span>
          {OTHER_ROUTES.map(linkTo)}
        </nav>
        <ThemeButton />
      </header>
      <NoticeBar />
      <main ref={main} tabIndex={-1}>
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
