import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../data/format';
import { OWN, ownSources, type SourceKind } from '../data/sources';
import type { Settings } from './fields';
import { decodeState, encodeState, presetState, type LinkFormat, type PageState, type Side } from './link';
import { address, writeAddress } from './location';
import { dismissNotice, notify } from './notices';

export interface PageStore<S extends Settings> {
  readonly state: PageState<S>;
  /** The field whose control was used last, to put a refusal beside. */
  readonly edited: string | undefined;
  /** Replaces parts of the state, as one step of the history. */
  readonly update: (change: Partial<PageState<S>>) => void;
  /** Changes settings of one side or both. Shared fields always change on both. */
  readonly set: (patch: Partial<S>, side?: Side | 'both', view?: string) => void;
}

function open<S extends Settings>(format: LinkFormat<S>, query: string): { state: PageState<S>; problem?: string } {
  try {
    const state = decodeState(format, query);
    const kinds: SourceKind[] = ['photo', 'counts', 'table'];
    if (!kinds.some((kind) => state.a[kind] === OWN && !ownSources.peek()[kind])) return { state };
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
    return dismissNotice;
  }, [current]);

  const commit = (change: Partial<PageState<S>>, gesture?: string): void => {
    current.state = { ...current.state, ...change };
    writeAddress({ path: visited.path, query: encodeState(format, current.state) }, gesture);
    render({});
  };
  return {
    state: current.state,
    edited: current.edited,
    update: (change) => {
      current.edited = undefined;
      commit(change);
    },
    set: (patch, side = 'a', view = current.state.view) => {
      const names = Object.keys(patch);
      const fields = format.fields.filter(({ name }) => names.includes(name));
      const shared = Object.fromEntries(fields.filter((field) => field.shared).map(({ name }) => [name, patch[name]]));
      const { a, b } = current.state;
      const changed = (settings: S, own: Side): S => ({
        ...settings,
        ...(own === side || side === 'both' ? patch : shared),
      });
      const discrete = fields.some(({ type }) => type === 'choice' || type === 'boolean');
      current.edited = names[0];
      commit({ view, a: changed(a, 'a'), b: b && changed(b, 'b') }, discrete ? undefined : side + names.join());
    },
  };
}
