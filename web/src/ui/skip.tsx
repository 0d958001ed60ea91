const RESULT = '.stage [aria-selected="true"], .stage figure:not([aria-label="input"]) canvas[tabindex]';

/** Focuses the inspected cell or the result's picture, or else whatever the page has first. */
function focusResult(): void {
  const find = (selector: string) => document.querySelector<HTMLElement>(selector);
  (find(RESULT) ?? find('.stage .card :is(button, input, select)'))?.focus();
}

/** Shown only while it has the focus. */
export function Skip({ to, onSkip }: { to: string; onSkip: () => void }) {
  return (
    <button type="button" class="skip" data-to={to} onClick={onSkip}>
      Skip to the {to}
    </button>
  );
}

export const SkipToResult = () => <Skip to="result" onSkip={focusResult} />;
