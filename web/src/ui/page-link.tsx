import type { ComponentChildren } from 'preact';
import { address } from '../state/location';
import { hrefOf } from '../state/visits';

/** Leads to a page as the visitor left it. On that page itself, it does nothing. */
export function PageLink({ page, children, ...rest }: { page: string; class?: string; children: ComponentChildren }) {
  const current = address.value.path.split('/')[0] === page;
  const stay = (event: MouseEvent): void => {
    if (current && !event.ctrlKey && !event.metaKey && !event.shiftKey) event.preventDefault();
  };
  return (
    <a {...rest} href={hrefOf(page)} aria-current={current ? 'page' : undefined} onClick={stay}>
      {children}
    </a>
  );
}
