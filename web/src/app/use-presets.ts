import { useRef } from 'preact/hooks';
import { OWN, SOURCE_KINDS } from '../data/sources';
import { encodeValue, type Settings } from '../state/fields';
import { presetState, type LinkFormat, type Preset } from '../state/link';
import { notice, notify } from '../state/notices';
import type { PageStore } from '../state/use-page-state';

/** Gives the function that starts from a preset. The visitor's own files stay in use, unless `whole` asks for its own data. */
export function usePresets<S extends Settings>(format: LinkFormat<S>, store: PageStore<S>) {
  const before = store.state;
  // Remembered across a preset that brings a photo of its own.
  const ownPhoto = useRef(false);
  if (before.a.photo === OWN || !before.preset.needsItsPhoto) ownPhoto.current = before.a.photo === OWN;

  return (preset: Preset<S>, whole: boolean): void => {
    const state = presetState(format, preset);
    const kinds = SOURCE_KINDS.filter((kind) =>
      kind === 'photo' ? ownPhoto.current && !preset.needsItsPhoto : before.a[kind] === OWN && !whole,
    );
    const choices = format.fields.filter(({ choiceIn }) => choiceIn && kinds.includes(choiceIn));
    const kept = Object.fromEntries([
      ...kinds.map((kind) => [kind, OWN] as const),
      ...choices.map(({ name }) => [name, before.a[name] ?? null] as const),
    ]);
    store.update({ ...state, a: { ...state.a, ...kept }, b: state.b && { ...state.b, ...kept } });

    const example = presetState(format, before.preset).a;
    const isEdited = (name: string): boolean =>
      [before.a, before.b ?? before.a].some(
        (side) => encodeValue(side[name] ?? null) !== encodeValue(example[name] ?? null),
      );
    if (format.fields.some(({ name, type }) => type === 'tensor' && isEdited(name))) {
      // An Undo stays on offer through further presets, and comes back after a later one is taken.
      const earlier = notice.value?.undo ? notice.value : null;
      notify('The example has its own numbers, in place of yours.', 'info', () => {
        store.update(before);
        notice.value = earlier;
      });
    }
  };
}
