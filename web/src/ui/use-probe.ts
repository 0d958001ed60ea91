import { useRef, useState } from 'preact/hooks';
import type { Picture } from '../data/picture';
import { CENTRE, detailOf, type Spot } from '../data/spots';

export interface Probing {
  /** The pixel to read out. */
  readonly probe: Spot;
  readonly onProbe: (spot: Spot) => void;
}

/** What a card's pictures are of. `ready` is false while they may still be of the previous subject. */
export interface Subject {
  readonly name: string;
  readonly ready: boolean;
}

/**
 * The probe that a card's pictures share. Until the visitor moves it, it is at `peak`, or else on some detail of
 * `picture`. That place is kept while options change, so that their effect can be seen there.
 */
export function useProbe({ name, ready }: Subject, picture: Picture | undefined, peak?: Spot): Probing {
  const detail = useRef<{ name: string; spot: Spot } | undefined>(undefined);
  const [chosen, choose] = useState<{ name: string; spot: Spot }>();
  if (picture && (!detail.current || (ready && detail.current.name !== name))) {
    detail.current = { name, spot: detailOf(picture) };
  }
  const probe = chosen?.name === name ? chosen.spot : (peak ?? detail.current?.spot ?? CENTRE);
  return { probe, onProbe: (spot) => choose({ name, spot }) };
}
