import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { fitTo, MAX_SIDE, type Cells } from '../data/cells';
import { messageOf } from '../data/format';
import { parseList, parseNested } from '../data/parse-numbers';
import {
  decodeNumber,
  encodeValue,
  type Field,
  type OptionalPair,
  type Pair,
  type Settings,
  type Value,
} from '../state/fields';
import { DraftInput, Segmented, useProblem, type OnProblem } from './inputs';

interface ControlProps {
  field: Field;
  settings: Settings;
  onChange: (value: Value) => void;
  /** The library's refusal. */
  error?: string | undefined;
}

interface EditorProps extends Pick<ControlProps, 'field' | 'onChange'> {
  value: Value;
  track?: Pair | undefined;
  label: string;
  describedBy?: string;
  onProblem: OnProblem;
}

const STEP_KEYS: Readonly<Record<string, number>> = { ArrowUp: 1, ArrowDown: -1 };

/** A number to type. Whole numbers also step with the buttons and the arrow keys. */
function NumberEditor({ field, value, onChange, label, describedBy, onProblem }: EditorProps) {
  const optional = field.type === 'optionalPair';
  const whole = field.type !== 'number';
  const step = (by: number): void => {
    const next = Number(value) + by * (field.increment ?? 1);
    const [low, high] = field.bounds ?? [-Infinity, Infinity];
    try {
      if (next >= low && next <= high) onChange(next);
      onProblem(label, undefined);
    } catch (error) {
      onProblem(label, messageOf(error));
    }
  };
  const stepButton = (by: number, sign: string, verb: string) =>
    whole && (
      <button type="button" tabIndex={-1} aria-label={`${verb} ${label}`} onClick={() => step(by)}>
        {sign}
      </button>
    );
  return (
    <span class="number-editor">
      {stepButton(-1, '−', 'Decrease')}
      <DraftInput
        aria-label={label}
        aria-describedby={describedBy}
        placeholder={optional ? 'keep' : ''}
        text={value === null ? '' : encodeValue(value)}
        commit={(text) => onChange(optional && text.trim() === '' ? null : decodeNumber(field, text))}
        onProblem={onProblem}
        onKeyDown={(event) => {
          const by = STEP_KEYS[event.key];
          if (!whole || by === undefined) return;
          event.preventDefault();
          step(by);
        }}
      />
      {stepButton(1, '+', 'Increase')}
    </span>
  );
}

function PairEditor(props: EditorProps) {
  const sides = props.value as OptionalPair;
  const side = (axis: number, name: string) => (
    <NumberEditor
      {...props}
      label={`${props.label} ${name}`}
      value={sides[axis] ?? null}
      onChange={(size) => props.onChange(sides.with(axis, size as number | null))}
    />
  );
  return (
    <span class="pair-editor">
      {side(0, 'height')}×{side(1, 'width')}
    </span>
  );
}

function SliderEditor(props: EditorProps) {
  const { field, value, track, onChange, label, describedBy } = props;
  const [low, high] = track ?? field.bounds ?? [0, 1];
  // About a thousand stops, on a track of any length.
  const step = track ? 10 ** Math.floor(Math.log10((high - low) / 1000)) : field.step;
  return (
    <span class="slider-editor">
      <input
        type="range"
        aria-label={label}
        aria-describedby={describedBy}
        min={low}
        max={high}
        step={step}
        value={Number(value)}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <NumberEditor {...props} label={`${label} value`} />
    </span>
  );
}

function ListEditor({ value, onChange, label, describedBy, onProblem }: EditorProps) {
  const read = (text: string): Cells => fitTo(parseList(text) ?? parseNested(`[${text}]`), [MAX_SIDE]);
  return (
    <DraftInput
      aria-label={label}
      aria-describedby={describedBy}
      placeholder="none"
      text={(value as Cells | null)?.data.map(encodeValue).join(', ') ?? ''}
      commit={(text) => onChange(text.trim() === '' ? null : read(text))}
      onProblem={onProblem}
    />
  );
}

function Editor(props: EditorProps) {
  const { field, value, onChange, label, describedBy } = props;
  switch (field.type) {
    case 'boolean':
      return (
        <input
          type="checkbox"
          role="switch"
          aria-label={label}
          aria-describedby={describedBy}
          checked={value === true}
          onChange={({ currentTarget }) => onChange(currentTarget.checked)}
        />
      );
    case 'choice': {
      const choices = (field.choices ?? []).map((id) => ({ id, label: id }));
      return <Segmented {...{ label, choices, onChange, describedBy }} value={value as string} />;
    }
    case 'pair':
    case 'optionalPair':
      return <PairEditor {...props} />;
    case 'tensor':
      return <ListEditor {...props} />;
    default:
      return field.step === undefined ? <NumberEditor {...props} /> : <SliderEditor {...props} />;
  }
}

interface SizeEditorProps {
  label: string;
  value: Pair;
  /** By default, that of an editable grid. */
  longest?: number | undefined;
  onChange: (size: Pair) => void;
}

/** Rows and columns. */
export function SizeEditor({ label, value, longest = MAX_SIDE, onChange }: SizeEditorProps) {
  const [problem, setProblem] = useProblem();
  const field: Field = { name: 'size', type: 'pair', default: null, bounds: [1, longest] };
  return (
    <>
      <PairEditor {...{ label, value, field }} onChange={(size) => onChange(size as Pair)} onProblem={setProblem} />
      <ErrorText text={problem} />
    </>
  );
}

/** A field's name, editor, line of help and error. */
export function Control(props: ControlProps) {
  const { field, settings, error } = props;
  const describedBy = useId();
  const [problem, setProblem] = useProblem();
  const label = field.label ?? field.name;
  const message = problem ?? error;
  const box = useRef<HTMLDivElement>(null);
  // At the bottom of the panel, the message about what was just typed would lie out of sight.
  useLayoutEffect(() => {
    if (message && box.current?.querySelector('[type="text"]:focus')) box.current.scrollIntoView({ block: 'nearest' });
  }, [message]);
  return (
    <div ref={box} class="control" data-field={field.name} data-type={field.step === undefined ? field.type : 'slider'}>
      <span class="control-name">{label}</span>
      <Editor
        {...props}
        value={settings[field.name] ?? null}
        track={field.track?.(settings)}
        label={label}
        describedBy={describedBy}
        onProblem={setProblem}
      />
      <p class="hint" id={describedBy}>
        {field.help}
      </p>
      <ErrorText text={message} />
    </div>
  );
}

export function ErrorText({ text }: { text: string | undefined }) {
  return text ? (
    <p class="error" role="alert">
      {text}
    </p>
  ) : null;
}
