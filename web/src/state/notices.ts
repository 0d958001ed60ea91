import { signal } from '@preact/signals';

export interface Notice {
  readonly kind: 'info' | 'error';
  readonly text: string;
  readonly undo?: (() => void) | undefined;
}

/** The latest message about a file or a link. */
export const notice = signal<Notice | null>(null);

/** Whether the page's call is refused, so that data which was read well is still no success. */
export const callRefused = signal(false);

/** The long job that is running. `share` is how much of it is done. */
export const longJob = signal<{ label: string; share: number; stop: () => void } | null>(null);

export function notify(text: string, kind: Notice['kind'] = 'info', undo?: () => void): void {
  notice.value = { kind, text, undo };
}

export function dismissNotice(): void {
  notice.value = null;
}
