import { encodeValue, type Settings } from '../state/fields';
import { LINK_VERSION } from '../state/link';
import { flushAddress } from '../state/location';
import { passThrough } from '../state/visits';

/** The numbers round one cell of a model's step, as the settings of an operator's page. */
export interface Excerpt {
  readonly page: string;
  readonly settings: Settings;
  /** Says what they are, and what was left out to make them fit. */
  readonly note: string;
}

let opened: { hash: string; note: string } | undefined;

export function openExcerpt({ page, settings, note }: Excerpt): void {
  const parameters = Object.entries({ v: LINK_VERSION, compare: false, ...settings });
  const query = parameters.map(([name, value]) => `${name}=${encodeValue(value)}`).join('&');
  opened = { hash: `#/${page}?${query}`, note };
  passThrough({ path: page, query });
  flushAddress();
  location.hash = opened.hash;
}

/** It goes with the first edit, which would make it untrue. */
export function ExcerptNote() {
  return opened?.hash === location.hash ? (
    <p class="warning excerpt">
      {opened.note}{' '}
      <button type="button" class="link" onClick={() => history.back()}>
        Back to the model
      </button>
    </p>
  ) : null;
}
