import type { InputHTMLAttributes } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';

type TextInputAttributes = Pick<
  InputHTMLAttributes,
  'id' | 'class' | 'placeholder' | 'tabIndex' | 'aria-label' | 'aria-describedby' | 'onKeyDown' | 'onPaste'
>;

interface DraftInputProps extends TextInputAttributes {
  text: string;
  /** A shorter form, shown while the input has no focus. */
  resting?: string;
  /** Called on each keystroke. It throws if the text is not yet a value. */
  commit: (text: string) => void;
  /** Told why the text is refused, and `undefined` once it no longer is. */
  onProblem: (problem: string | undefined) => void;
}

/** A text input that applies what is typed at once, and lets it be unfinished meanwhile. */
export function DraftInput({ text, resting = text, commit, onProblem, ...attributes }: DraftInputProps) {
  const [draft, setDraft] = useState<{ typed: string; refused: boolean }>();
  const [focused, setFocused] = useState(false);
  const seen = useRef({ text, typing: false });
  // A change that typing did not cause, such as Back or an arrow key, replaces the draft.
  if (seen.current.text !== text && !seen.current.typing) setDraft(undefined);
  seen.current = { text, typing: false };

  const type = (typed: string): void => {
    seen.current.typing = true;
    try {
      commit(typed);
      setDraft({ typed, refused: false });
      onProblem(undefined);
    } catch (error) {
      setDraft({ typed, refused: true });
      onProblem(messageOf(error));
    }
  };
  return (
    <input
      {...attributes}
      type="text"
      autocomplete="off"
      spellcheck={false}
      value={draft?.typed ?? (focused ? text : resting)}
      aria-invalid={draft?.refused ? true : undefined}
      onInput={({ currentTarget }) => type(currentTarget.value)}
      onFocus={({ currentTarget }) => {
        setFocused(true);
        currentTarget.value = text;
        currentTarget.select();
      }}
      onBlur={() => {
        setFocused(false);
        setDraft(undefined);
        onProblem(undefined);
      }}
    />
  );
}

interface SegmentedProps<T extends string> {
  label: string;
  value: T;
  choices: readonly { readonly id: T; readonly label: string }[];
  onChange: (value: T) => void;
  describedBy?: string | undefined;
}

/** Radio buttons drawn as one bar. */
export function Segmented<T extends string>({ label, value, choices, onChange, describedBy }: SegmentedProps<T>) {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label} aria-describedby={describedBy}>
      {choices.map((choice) => (
        <label key={choice.id}>
          <input type="radio" name={name} checked={choice.id === value} onChange={() => onChange(choice.id)} />
          {choice.label}
        </label>
      ))}
    </div>
  );
}

interface FileButtonProps {
  label: string;
  accept: string;
  onFile: (file: File) => void;
}

export function FileButton({ label, accept, onFile }: FileButtonProps) {
  return (
    <label class="quiet file-button">
      {label}
      <input
        type="file"
        accept={accept}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) onFile(file);
          currentTarget.value = '';
        }}
      />
    </label>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome('Copied');
    } catch {
      setOutcome('The browser refused to copy');
    }
    setTimeout(() => setOutcome(undefined), 1500);
  };
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={() => void copy()}>
      {outcome ?? label}
    </button>
  );
}
