import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import { OWN, ownSources, SOURCE_KINDS } from '../data/sources';
import type { Settings } from './fields';
import { decodeState, encodeState, presetState, type LinkFormat, type PageState, type Side } from './link';
import { address, writeAddress } from './location';
import { dismissNotice, notify } from './notices';
import { remember } from './visits';

/** New values, or a function that gives them for each side from its own. */
export type Patch<S> = Partial<S> | ((own: S) => Partial<S>);

export interface PageStore<S extends Settings> {
  readonly state: PageState<S>;
  /** The field whose control was used last, to put a refusal beside. */
  readonly edited: string | undefined;
  /** Replaces parts of the state, as one step of the history. */
  readonly update: (change: Partial<PageState<S>>) => void;
  /** Changes settings of one side or both. Shared fields always change on both. */
  readonly set: (patch: Patch<S>, side?: Side | 'both', view?: string) => void;
}

function open<S extends Settings>(format: LinkFormat<S>, query: string): { state: PageState<S>; problem?: string } {
  try {
    const state = decodeState(format, query);
    if (!SOURCE_KINDS.some((kind) => state.a[kind] === OWN && !ownSources.peek()[kind])) return { state };
    return { state, problem: 'This link was made with a file, which links do not hold. A sample stands in for it.' };
  } catch (error) {
    const problem = `This link could not be read, so the page opened with its default. ${messageOf(error)}`;
    return { state: presetState(format, format.presets[0]), problem };
  }
}

/** A page's state, mirrored in the address. `format` must be the same object on every render. */
export function usePageState<S extends Settings>(format: LinkFormat<S>): PageStore<S> {
  const visited = address.value;
  const current = useMemo(
    () => ({ ...open(format, visited.query), edited: undefined as string | undefined }),
    [format, visited],
  );
  const [, render] = useState({});
  useLayoutEffect(() => {
    if (current.problem) notify(current.problem, 'error');
    else remember(visited.path, visited);
    return dismissNotice;
  }, [current]);

  const commit = (change: Partial<PageState<S>>, gesture?: string): void => {
    current.state = { ...current.state, ...change };
    const next = { path: visited.path, query: encodeState(format, current.state) };
    remember(visited.path, next);
    // A file may finish opening after the visitor has moved on.
    if (address.peek() === visited) writeAddress(next, gesture);
    render({});
  };
  return {
    state: current.state,
    edited: current.edited,
    update: (change) => {
      current.edited = undefined;
      commit(change);
    },
    set: (given, side = 'a', view = current.state.view) => {
      const { a, b } = current.state;
      const patchFor = (own: S): Partial<S> => (typeof given === 'function' ? given(own) : given);
      const patch = patchFor(side === 'b' && b ? b : a);
      const names = Object.keys(patch);
      const fields = format.fields.filter(({ name }) => names.includes(name));
      const shared = Object.fromEntries(fields.filter((field) => field.shared).map(({ name }) => [name, patch[name]]));
      const changed = (settings: S, own: Side): S => ({
        ...settings,
        ...(own === side || side === 'both' ? patchFor(settings) : shared),
      });
      const discrete = fields.some(({ type }) => type === 'choice' || type === 'boolean');
      current.edited = names[0];
      commit({ view, a: changed(a, 'a'), b: b && changed(b, 'b') }, discrete ? undefined : side + names.join());
    },
  };
}
