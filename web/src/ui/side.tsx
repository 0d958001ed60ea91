import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Side } from '../state/link';
import { Segmented } from './inputs';

/** The side that is edited, explained and written as code. There is none unless two are compared. */
export const SideContext = createContext<{ side: Side; onSide: (side: Side) => void } | undefined>(undefined);

export const useSide = (): Side => useContext(SideContext)?.side ?? 'a';

const SIDES: readonly { id: Side; label: string }[] = [
  { id: 'a', label: 'For A' },
  { id: 'b', label: 'For B' },
];

/** Says whose a card is. A `switch` also changes that, for the whole page. */
export function SideLabel({ kind }: { kind: 'switch' | 'tag' }) {
  const choice = useContext(SideContext);
  if (!choice) return null;
  if (kind === 'tag') return <span class="side-tag">for {choice.side.toUpperCase()}</span>;
  return <Segmented label="Side shown" value={choice.side} choices={SIDES} onChange={choice.onSide} />;
}
