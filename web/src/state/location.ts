import { signal } from '@preact/signals';

export interface Address {
  readonly path: string;
  readonly query: string;
}

function read(): Address {
  const [, path = '', query = ''] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { path, query };
}

/** Where the visitor last navigated to. A page's own edits reach the address bar without passing through here. */
export const address = signal(read());

// Edits of one control that follow each other this closely are one step of the history.
const GESTURE_MS = 700;
// Safari allows only about three history updates a second.
const WRITE_DELAY_MS = 350;

let gesture: { readonly name: string; readonly at: number } | undefined;
let pending: { readonly hash: string; readonly timer: number } | undefined;

function forgetPending(): void {
  clearTimeout(pending?.timer);
  pending = undefined;
}

/** Brings the address bar up to date. */
export function flushAddress(): void {
  if (pending) history.replaceState(null, '', pending.hash);
  forgetPending();
}

/** Records an edit. `name` says what was edited, so that a drag becomes one step for Back to undo. */
export function writeAddress({ path, query }: Address, name?: string): void {
  const hash = `#/${path}?${query}`;
  const now = performance.now();
  const continues = name !== undefined && gesture?.name === name && now - gesture.at < GESTURE_MS;
  gesture = name === undefined ? undefined : { name, at: now };
  if (continues) {
    pending = { hash, timer: pending?.timer ?? window.setTimeout(flushAddress, WRITE_DELAY_MS) };
    return;
  }
  flushAddress();
  if (hash !== location.hash) history.pushState(null, '', hash);
}

// A link may be about to leave the page.
addEventListener('click', flushAddress, { capture: true });
addEventListener('popstate', () => {
  forgetPending();
  gesture = undefined;
  address.value = read();
});
