import { useId, useRef } from 'preact/hooks';
import { PageLink } from '../ui/page-link';
import { MODEL_ROUTE, OPERATOR_ROUTES, OTHER_ROUTES, RECIPE_ROUTES, type Route } from './routes';

const linkTo = ({ path, label }: Route) => (
  <PageLink key={path} page={path}>
    {label}
  </PageLink>
);

/** A popover, because the bar scrolls on a narrow screen and would clip a list of its own. */
function Menu({ label, routes, current }: { label: string; routes: readonly Route[]; current: Route }) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const place = (button: HTMLElement): void => {
    const { left, bottom } = button.getBoundingClientRect();
    menu.current?.style.setProperty('inset', `${bottom}px auto auto clamp(0.5rem, ${left}px, 100vw - 10.5rem)`);
  };
  return (
    <>
      <button
        type="button"
        popovertarget={id}
        aria-current={routes.includes(current) ? 'true' : undefined}
        onClick={({ currentTarget }) => place(currentTarget)}
      >
        {label}
      </button>
      <div ref={menu} id={id} class="nav-menu" popover="auto" onClick={() => menu.current?.hidePopover()}>
        {routes.map(linkTo)}
      </div>
    </>
  );
}

export function Navigation({ current }: { current: Route }) {
  return (
    <nav aria-label="Pages">
      {OPERATOR_ROUTES.map(linkTo)}
      <hr />
      {linkTo(MODEL_ROUTE)}
      <Menu label="Recipes" routes={RECIPE_ROUTES} current={current} />
      <hr />
      {OTHER_ROUTES.map(linkTo)}
    </nav>
  );
}
