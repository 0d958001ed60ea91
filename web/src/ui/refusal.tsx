import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

export interface ShownRefusal {
  readonly message: string;
  /** Whether the page still shows the results of an earlier call. */
  readonly earlier: boolean;
}

/** Why the page's call is refused, while it is. */
export const RefusalContext = createContext<ShownRefusal | undefined>(undefined);

export const useStale = (): boolean => useContext(RefusalContext) !== undefined;

export function RefusalNote() {
  const refusal = useContext(RefusalContext);
  return refusal ? (
    <p class="error refusal" role="status">
      <b>{refusal.message}</b> {refusal.earlier && 'What is greyed out is from the last call that worked.'}
    </p>
  ) : null;
}
