import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

/** Why the page's call is refused, while it is. The results on the page are then those of an earlier call. */
export const RefusalContext = createContext<string | undefined>(undefined);

export const useStale = (): boolean => useContext(RefusalContext) !== undefined;

export function RefusalNote() {
  const message = useContext(RefusalContext);
  return message === undefined ? null : (
    <p class="error refusal" role="status">
      <b>{message}</b> What is greyed out is from the last call that worked.
    </p>
  );
}
