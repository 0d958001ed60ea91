import type { InputHTMLAttributes } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../data/format';

type TextInputAttributes = Pick<
  InputHTMLAttributes,
  'id' | 'class' | 'placeholder' | 'tabIndex' | 'aria-label' | 'aria-describedby' | 'onKeyDown' | 'onPaste'
>;

interface DraftInputProps extends TextInputAttributes {
  text: string;
  /** A shorter form, shown while the input has no focus. */
  resting?: string;
  /** Called on Enter, or on leaving the input. It throws if the text is no value. */
  commit: (text: string) => void;
  onProblem: OnProblem;
}

/** Told why an input's text is refused, and `undefined` once it no longer is. */
export type OnProblem = (input: string, problem: string | undefined) => void;

/** The latest problem among some inputs, which stays until its own input is mended. */
export function useProblem(): [string | undefined, OnProblem] {
  const [problems, setProblems] = useState<readonly (readonly [string, string])[]>([]);
  const onProblem: OnProblem = (input, problem) =>
    setProblems((all) => [...all.filter(([own]) => own !== input), ...(problem ? [[input, problem] as const] : [])]);
  return [problems.at(-1)?.[1], onProblem];
}

/** A text input that applies its text only when that is finished. Refused text stays, until it is mended or Escape drops it. */
export function DraftInput({ text, resting = text, commit, onProblem, onKeyDown, ...attributes }: DraftInputProps) {
  const id = useId();
  // In a ref, because Enter can follow a key before the page has drawn it.
  const draft = useRef<{ typed: string; refused: boolean } | undefined>(undefined);
  const [, render] = useState({});
  const [focused, setFocused] = useState(false);
  const keep = (next: typeof draft.current, problem?: string): void => {
    if (draft.current?.refused || problem) onProblem(id, problem);
    if (draft.current !== next) render({});
    draft.current = next;
  };
  // A change that typing did not cause, such as Back or an arrow key, replaces the draft.
  useLayoutEffect(() => () => keep(undefined), [text]);

  const finish = (): void => {
    const typed = draft.current?.typed;
    if (typed === undefined) return;
    try {
      if (typed !== text) commit(typed);
      keep(undefined);
    } catch (error) {
      keep({ typed, refused: true }, messageOf(error));
    }
  };
  const value = draft.current?.typed ?? (focused ? text : resting);
  return (
    <input
      {...attributes}
      type="text"
      autocomplete="off"
      enterkeyhint="done"
      spellcheck={false}
      value={value}
      style={{ '--characters': value.length }}
      aria-invalid={draft.current?.refused ? true : undefined}
      onInput={({ currentTarget }) => keep({ typed: currentTarget.value, refused: false })}
      onKeyDown={(event) => {
        if (event.key === 'Enter') finish();
        if (event.key === 'Escape') keep(undefined);
        onKeyDown?.(event);
      }}
      onFocus={({ currentTarget }) => {
        setFocused(true);
        currentTarget.value = draft.current?.typed ?? text;
        currentTarget.select();
      }}
      onBlur={() => {
        setFocused(false);
        finish();
      }}
    />
  );
}

interface SegmentedProps<T extends string> {
  label: string;
  /** Missing while the choice is open. */
  value?: T | undefined;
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

/** A drop-down list. It shows its label only if it is `labelled`. */
export function Select<T extends string>(props: SegmentedProps<T> & { labelled?: boolean }) {
  const { label, labelled, value, choices, onChange } = props;
  const list = (
    <select aria-label={label} value={value ?? ''} onChange={({ currentTarget }) => onChange(currentTarget.value as T)}>
      {value === undefined && (
        <option value="" disabled>
          choose…
        </option>
      )}
      {choices.map((choice) => (
        <option key={choice.id} value={choice.id}>
          {choice.label}
        </option>
      ))}
    </select>
  );
  return labelled ? (
    <label class="labelled">
      {label}
      {list}
    </label>
  ) : (
    list
  );
}

interface FileButtonProps {
  label: string;
  accept?: string;
  multiple?: boolean;
  onFile: (file: File, ...others: File[]) => void;
}

export function FileButton({ label, accept, multiple, onFile }: FileButtonProps) {
  return (
    <label class="quiet file-button">
      {label}
      <input
        type="file"
        accept={accept}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const [file, ...others] = currentTarget.files ?? [];
          if (file) onFile(file, ...others);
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
