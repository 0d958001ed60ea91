import { signal } from '@preact/signals';

export interface Address {
  readonly path: string;
  readonly query: string;
  /** How far down the visitor was, if Back or Forward led here. */
  readonly scroll?: number | undefined;
}

function read(): Address {
  const [, path = '', query = ''] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { path, query };
}

/** Where the visitor last navigated to. A page's own edits reach the address bar without passing through here. */
export const address = signal(read());

// A page is drawn after the browser would restore its scrolling, so that is done here, by the history's entry.
history.scrollRestoration = 'manual';
const scrolls = new Map<unknown, number>();

function currentEntry(): unknown {
  if (history.state === null) history.replaceState(Math.random(), '');
  return history.state;
}

let entry = currentEntry();

function leaveEntry(): void {
  scrolls.set(entry, scrollY);
  entry = currentEntry();
}

/** Scrolls to `top`, and again as the page grows, until the visitor takes over. Gives a function to stop it. */
export function restoreScroll(top: number): () => void {
  const growing = new ResizeObserver(() => scrollTo(0, top));
  const listening = new AbortController();
  const stop = (): void => {
    growing.disconnect();
    listening.abort();
  };
  growing.observe(document.body);
  for (const type of ['wheel', 'pointerdown', 'keydown', 'popstate']) addEventListener(type, stop, listening);
  return stop;
}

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
  if (pending) history.replaceState(history.state, '', pending.hash);
  forgetPending();
}

export function currentLink(): string {
  flushAddress();
  return location.href;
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
  if (hash === location.hash) return;
  history.pushState(null, '', hash);
  leaveEntry();
}

// A link may be about to leave the page.
addEventListener('click', flushAddress, { capture: true });
addEventListener('popstate', () => {
  forgetPending();
  gesture = undefined;
  leaveEntry();
  address.value = { ...read(), scroll: scrolls.get(entry) };
});
