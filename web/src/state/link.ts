import { messageOf } from '../data/format';
import { decodeValue, encodeValue, usedIn, type Field, type Settings, type Value } from './fields';

export const LINK_VERSION = '1';

export type Side = 'a' | 'b';

/** A starting point. Links hold only what differs from it, so a released preset never changes. */
export interface Preset<S extends Settings> {
  readonly id: string;
  readonly label: string;
  readonly question: string;
  readonly answer: string;
  /** The fields that may change with the answer still true. */
  readonly holdsFor?: readonly string[];
  /** Whether the answer is true only of its own photo. Other presets keep the visitor's. */
  readonly needsItsPhoto?: boolean;
  readonly view?: string;
  readonly settings: Partial<S>;
  /** Opens with a comparison, in which B differs by this. */
  readonly compare?: Partial<S>;
}

/** What a page's links can say. The first preset and the first view are the defaults. */
export interface LinkFormat<S extends Settings> {
  readonly fields: readonly Field[];
  readonly presets: readonly [Preset<S>, ...Preset<S>[]];
  readonly views: readonly [{ readonly id: string }, ...{ readonly id: string }[]];
}

export interface PageState<S extends Settings> {
  readonly preset: Preset<S>;
  readonly view: string;
  readonly a: S;
  /** The second set of options, while comparing. */
  readonly b: S | null;
  /** The one that is edited and explained. */
  readonly side: Side;
}

export function presetState<S extends Settings>(format: LinkFormat<S>, preset: Preset<S>): PageState<S> {
  const defaults = Object.fromEntries(format.fields.map((field) => [field.name, field.default]));
  const a = { ...defaults, ...preset.settings } as S;
  const b = preset.compare ? { ...a, ...preset.compare } : null;
  return { preset, view: preset.view ?? format.views[0].id, a, b, side: 'a' };
}

function differences(fields: readonly Field[], settings: Settings, base: Settings, prefix = ''): string[] {
  return fields.flatMap(({ name }) => {
    const text = encodeValue(settings[name] ?? null);
    return text === encodeValue(base[name] ?? null) ? [] : [`${prefix}${name}=${text}`];
  });
}

/** Whether the tab, its numbers and its options are still those that the preset's answer speaks of. */
export function showsPreset<S extends Settings>(format: LinkFormat<S>, { preset, view, a, b }: PageState<S>): boolean {
  const base = presetState(format, preset);
  const free = [...(preset.holdsFor ?? []), ...(preset.needsItsPhoto ? [] : ['photo'])];
  const fields = format.fields.filter((field) => usedIn(view, field) && !free.includes(field.name));
  const same = (own: S | null, other: S): boolean => own !== null && differences(fields, own, other).length === 0;
  return view === base.view && same(a, base.a) && (!base.b || same(b, base.b));
}

/** The query of a link. No name or value has a character that needs escaping. */
export function encodeState<S extends Settings>(format: LinkFormat<S>, state: PageState<S>): string {
  const { preset, view, a, b, side } = state;
  const base = presetState(format, preset);
  const compared = format.fields.filter((field) => !field.shared);
  return [
    `v=${LINK_VERSION}`,
    `preset=${preset.id}`,
    ...(view === base.view ? [] : [`view=${view}`]),
    ...differences(format.fields, a, base.a),
    ...(!b === !base.b ? [] : [`compare=${String(b !== null)}`]),
    ...(side === 'a' ? [] : ['side=b']),
    ...(b ? differences(compared, b, { ...a, ...preset.compare }, 'b.') : []),
  ].join('&');
}

const shorten = (text: string): string => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

/** Throws, naming the parameter, unless the whole query can be read. */
export function decodeState<S extends Settings>(format: LinkFormat<S>, query: string): PageState<S> {
  const parameters = new Map(new URLSearchParams(query));
  if (parameters.size === 0) return presetState(format, format.presets[0]);
  const take = (field: Field, key = field.name): Value | undefined => {
    const text = parameters.get(key);
    parameters.delete(key);
    try {
      return text === undefined ? undefined : decodeValue(field, text);
    } catch (error) {
      throw new Error(`“${key}=${shorten(text ?? '')}”: ${messageOf(error)}`, { cause: error });
    }
  };
  const takeId = (name: string, choices: readonly { id: string }[]): Value | undefined =>
    take({ name, type: 'choice', default: null, choices: choices.map(({ id }) => id) });
  const takeAll = (fields: readonly Field[], prefix = ''): Settings =>
    Object.fromEntries(
      fields.flatMap((field) => {
        const value = take(field, prefix + field.name);
        return value === undefined ? [] : [[field.name, value]];
      }),
    );

  if (parameters.get('v') !== LINK_VERSION) throw new Error(`This playground reads links with v=${LINK_VERSION}.`);
  parameters.delete('v');
  const presetId = takeId('preset', format.presets);
  const base = presetState(format, format.presets.find(({ id }) => id === presetId) ?? format.presets[0]);
  const view = (takeId('view', format.views) as string | undefined) ?? base.view;
  const a = { ...base.a, ...takeAll(format.fields) };
  const comparing = take({ name: 'compare', type: 'boolean', default: null }) ?? base.b !== null;
  const compared = format.fields.filter((field) => !field.shared);
  const b = comparing ? { ...a, ...base.preset.compare, ...takeAll(compared, 'b.') } : null;
  const side = takeId('side', [{ id: 'a' }, { id: 'b' }]) === 'b' && b ? 'b' : 'a';
  const [unknown] = parameters.keys();
  if (unknown !== undefined) throw new Error(`This page has no setting “${shorten(unknown)}”.`);
  return { preset: base.preset, view, a, b, side };
}
