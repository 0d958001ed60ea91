import { signal } from '@preact/signals';
import type { Roles } from './columns';
import type { Column } from './table';

/** Where the worker finds a photo or a data set. A visitor's own file has a blob: address. */
export interface Source {
  readonly name: string;
  readonly url: string;
  readonly credit?: string;
  /** The visitor's word on an array's layout. */
  readonly channelsLast?: boolean;
  /** The plane to draw. Without a channel, a sample is drawn in colour if it can be. */
  readonly sample?: number;
  readonly channel?: number | undefined;
  /** What the import step made of a table, whose numbers are an array with a row for each column. */
  readonly table?: { readonly columns: readonly Omit<Column, 'values'>[]; readonly roles: Roles };
  readonly contents?: Contents;
}

/** What the worker found in a visitor's file. */
export interface Contents {
  readonly notices: readonly string[];
  readonly planes?: { samples: number; channels: number; colour: boolean; channelsLast: boolean | undefined };
  readonly meanCount?: number;
}

export const SOURCE_KINDS = ['photo', 'counts', 'predictions', 'table'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

const sample = (file: string, name: string, credit: string): Source => ({
  name,
  credit,
  // Not worked out on loading: the development server gives this module to the worker too, which has no document.
  get url() {
    return new URL(`samples/${file}`, document.baseURI).href;
  },
});

const visits = sample('doctor-visits.csv', 'Doctor visits', 'Data: RAND Health Insurance Experiment, public domain');

/** The first of each kind stands in where a link names a file that only its author has. */
export const SAMPLES: Record<SourceKind, Readonly<Record<string, Source>>> = {
  photo: {
    coffee: sample('coffee.jpg', 'Coffee, 720p', 'Photo: Rachel Michetti, CC0'),
    chelsea: sample('chelsea.jpg', 'Chelsea the cat', 'Photo: Stefan van der Walt, CC0'),
    astronaut: sample('astronaut.jpg', 'Eileen Collins', 'Photo: NASA, public domain'),
    rocket: sample('rocket.jpg', 'Rocket', 'Photo: SpaceX, public domain'),
    brick: sample('brick.jpg', 'Bricks', 'Texture: CC0Textures, CC0'),
    page: sample('page.jpg', 'A page on a desk', 'Picture: drawn for Kernlet'),
  },
  counts: { visits },
  predictions: {},
  table: { visits },
};

/** The choice that stands for the visitor's own file. */
export const OWN = 'own';

export const ownSources = signal<Partial<Record<SourceKind, Source>>>({});

export function keepOwnSource(kind: SourceKind, source: Source): void {
  const previous = ownSources.value[kind];
  ownSources.value = { ...ownSources.value, [kind]: source };
  if (previous && previous.url !== source.url) URL.revokeObjectURL(previous.url);
}

export function sourceOf(kind: SourceKind, choice: string): Source {
  const source = (choice === OWN ? ownSources.value[kind] : SAMPLES[kind][choice]) ?? Object.values(SAMPLES[kind])[0];
  if (!source) throw new Error(`There is no sample ${kind}.`);
  return source;
}
