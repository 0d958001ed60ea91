import { signal } from '@preact/signals';
import { encodeValue, type Settings } from './fields';
import { LINK_VERSION } from './link';
import type { Address } from './location';

/** By page, where the visitor left it. */
const left = signal<Readonly<Record<string, Address>>>({});

let passing: Address | undefined;

/** Marks an address as no work of the visitor's, so that a look at it does not replace theirs. */
export function passThrough(address: Address): void {
  passing = address;
}

export function remember(page: string, address: Address): void {
  if (address.path === passing?.path && address.query === passing.query) return;
  left.value = { ...left.peek(), [page]: address };
}

/** The link that leads back to the visitor's work on a page. */
export function hrefOf(page: string): string {
  const { path, query } = left.value[page] ?? { path: page, query: '' };
  return `#/${path}${query && `?${query}`}`;
}

/** Has a page open with `changes`. If the visitor has done nothing there yet, it opens with `fresh` too. */
export function handOver(page: string, changes: Settings, fresh: Settings = {}): void {
  const query = left.peek()[page]?.query;
  const parameters = new Map(new URLSearchParams(query || `v=${LINK_VERSION}`));
  for (const [name, value] of Object.entries({ ...(!parameters.has('preset') && fresh), ...changes })) {
    parameters.set(name, encodeValue(value));
  }
  remember(page, { path: page, query: [...parameters].map((parameter) => parameter.join('=')).join('&') });
}
