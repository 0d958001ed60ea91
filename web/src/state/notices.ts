import { signal } from '@preact/signals';

export interface Notice {
  readonly kind: 'info' | 'error';
  readonly text: string;
}

/** The latest message about a file or a link. */
export const notice = signal<Notice | null>(null);

export function notify(text: string, kind: Notice['kind'] = 'info'): void {
  notice.value = { kind, text };
}

export function dismissNotice(): void {
  notice.value = null;
}
