import { signal } from '@preact/signals';

export interface Notice {
  readonly kind: 'info' | 'error';
  readonly text: string;
}

/** The latest message about a file or a link. */
export const notice = signal<Notice | null>(null);

/** Whether the page's call is refused, so that data which was read well is still no success. */
export const callRefused = signal(false);

export function notify(text: string, kind: Notice['kind'] = 'info'): void {
  notice.value = { kind, text };
}

export function dismissNotice(): void {
  notice.value = null;
}
