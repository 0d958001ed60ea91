import { range } from '../data/cells';
import { keepIfSound } from '../data/files';
import { messageOf } from '../data/format';
import { keepOwnSource, OWN, ownSources, SAMPLES, type Source, type SourceKind } from '../data/sources';
import { opening } from '../state/importing';
import { notify } from '../state/notices';
import { Segmented, Select } from './inputs';

interface SourcePickerProps {
  kind: SourceKind;
  value: string;
  onChange: (choice: string) => void;
  label?: string;
  /** Choices of the page's own, by id. */
  further?: Readonly<Record<string, string>>;
}

export function SourcePicker({ kind, value, onChange, label, further = {} }: SourcePickerProps) {
  const own = ownSources.value[kind];
  const sources = Object.entries({ ...SAMPLES[kind], ...(own && { [OWN]: own }) });
  const choices = [...sources.map(([id, { name }]) => [id, name] as const), ...Object.entries(further)];
  return (
    <Select
      label={label ?? (kind === 'photo' ? 'Photo' : 'Data')}
      labelled={label !== undefined}
      value={choices.some(([id]) => id === value) ? value : choices[0]?.[0]}
      choices={choices.map(([id, name]) => ({ id, label: name }))}
      onChange={onChange}
    />
  );
}

const LAYOUTS = [
  { id: 'first', label: 'channels first' },
  { id: 'last', label: 'channels last' },
];
const COLOUR = 'colour';

const numbered = (count: number) => range(count).map((index) => ({ id: String(index), label: String(index) }));

/** Chooses the plane of the visitor's own picture that is drawn, and which axis of an array holds its channels. */
export function PlanePicker({ source }: { source: Source }) {
  const planes = source.contents?.planes;
  if (!planes || (planes.channels === 1 && planes.channelsLast === undefined)) return null;
  const { samples, channels, colour, channelsLast } = planes;
  const show = (plane: Partial<Source>): void => keepOwnSource('photo', { ...source, ...plane });
  const turn = (layout: string): void => {
    opening.value++;
    void keepIfSound('photo', { name: source.name, url: source.url, channelsLast: layout === 'last' })
      .catch((error: unknown) => notify(messageOf(error), 'error'))
      .finally(() => opening.value--);
  };
  return (
    <div class="actions plane-picker">
      {samples > 1 && (
        <Select
          label="Sample"
          labelled
          value={String(source.sample ?? 0)}
          choices={numbered(samples)}
          onChange={(sample) => show({ sample: Number(sample) })}
        />
      )}
      {channels > 1 && (
        <Select
          label="Channel"
          labelled
          value={String(source.channel ?? (colour ? COLOUR : 0))}
          choices={[...(colour ? [{ id: COLOUR, label: 'all' }] : []), ...numbered(channels)]}
          onChange={(channel) => show({ channel: channel === COLOUR ? undefined : Number(channel) })}
        />
      )}
      {channelsLast !== undefined && (
        <Segmented label="Layout" value={channelsLast ? 'last' : 'first'} choices={LAYOUTS} onChange={turn} />
      )}
      {samples * channels > 1 && (
        <span class="hint">Figures and PNG are of what is drawn. A .npy file has it all.</span>
      )}
    </div>
  );
}
