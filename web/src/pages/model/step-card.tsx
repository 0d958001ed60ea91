import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { openExcerpt } from '../../app/excerpt';
import { clamp, countOf } from '../../data/cells';
import type { Extent } from '../../data/colours';
import { formatCount, formatNumber, formatShape, formatTime, messageOf } from '../../data/format';
import type { Picture } from '../../data/picture';
import { CENTRE, peakOf, pixelAt, type Spot } from '../../data/spots';
import { notify } from '../../state/notices';
import { ColourScale } from '../../ui/colour-scale';
import { ErrorText } from '../../ui/control';
import { Card, Facts, Figure } from '../../ui/layout';
import { PictureCanvas, Pixels } from '../../ui/picture';
import { SaveButton } from '../../ui/save';
import type { SamplingField } from './jobs/field';
import type { Run } from './jobs/session';
import { CHANNELS_SHOWN, type StepRequest, type StepView, type Weight } from './jobs/step';
import { askModel, useModelJob } from './use-run';

/** The chosen cell. It outlasts the page, to be there after Back. A click holds it, so that the pointer can leave. */
const chosen = signal<{ spot: Spot; held: boolean }>({ spot: CENTRE, held: false });

function point(spot: Spot): void {
  if (!chosen.value.held) chosen.value = { spot, held: false };
}

/** The plane whose difference map last moved the probe. Coming Back to the page must not do that again. */
let peakShown = '';

function showPeak(plane: string, difference: Picture): void {
  const spot = plane !== peakShown && peakOf(difference);
  if (spot) point(spot);
  peakShown = plane;
}

/** For the box round the pictures. It acts before their own handlers, which then move the probe if it is free. */
const holding = {
  onPointerDownCapture: () => (chosen.value = { ...chosen.value, held: false }),
  onKeyDownCapture: () => (chosen.value = { ...chosen.value, held: false }),
  onClick: () => (chosen.value = { ...chosen.value, held: true }),
};

const formatExtent = ([low, high]: Extent): string =>
  low === high ? formatNumber(low, 4) : `${formatNumber(low, 4)} to ${formatNumber(high, 4)}`;

function formatOption(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatOption).join(', ')}]`;
  return typeof value === 'number' ? formatNumber(value) : String(value);
}

function Field({ field: { input, lines, spots }, cell }: { field: SamplingField; cell: number }) {
  const [x = NaN, y = NaN] = spots.subarray(2 * cell, 2 * cell + 2);
  return (
    <Figure title="where it reads its input">
      <div class="frame" style={{ '--frame': input.width / input.height }}>
        <div class="picture plain field" style={{ '--aspect': input.width / input.height }}>
          <Pixels image={input} label="The step’s input, under its grid" />
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            {lines.map((line, at) => (
              <polyline key={at} points={line.join(' ')} />
            ))}
          </svg>
          <i class="probe" style={{ left: `${100 * x}%`, top: `${100 * y}%` }} />
        </div>
      </div>
    </Figure>
  );
}

function Channels({
  view: { thumbnails, channel, channels, picture: whole },
  onChannel,
}: {
  view: StepView;
  onChannel: (channel: number) => void;
}) {
  const [first = 0] = thumbnails[0] ?? [];
  const turn = (by: number, label: string, sign: string) => {
    const to = first + by * CHANNELS_SHOWN;
    return (
      <button
        type="button"
        class="quiet small"
        aria-label={label}
        disabled={to < 0 || to >= channels}
        onClick={() => onChannel(to)}
      >
        {sign}
      </button>
    );
  };
  return (
    <>
      <div class="actions">
        <h3>Channels</h3>
        <span class="hint">
          {first} to {first + thumbnails.length - 1} of {formatCount(channels)}, each on its own scale
        </span>
        {channels > CHANNELS_SHOWN && [turn(-1, 'Earlier channels', '‹'), turn(1, 'Later channels', '›')]}
      </div>
      <div class="channels" style={{ '--aspect': whole && clamp(whole.width / whole.height, 1, 2) }}>
        {thumbnails.map(([index, picture]) => (
          <button
            key={index}
            type="button"
            aria-label={`Channel ${index}`}
            aria-pressed={index === channel}
            onClick={() => onChannel(index)}
          >
            <Pixels class="pixelated" image={picture} />
          </button>
        ))}
      </div>
    </>
  );
}

function Weights({ weights }: { weights: readonly Weight[] }) {
  return (
    <>
      <h3>Weights and constants</h3>
      <ul class="weights">
        {weights.map(({ shape, extent, picture }, at) => (
          <li key={at}>
            <span class="shape">{shape.length > 0 ? formatShape(shape) : 'scalar'}</span> {formatExtent(extent)}
            {picture && (
              <Pixels
                class={picture.height > 1 ? 'pixelated' : 'pixelated row'}
                image={picture}
                label={`Constant ${at}`}
              />
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

function Planes({ id, view, picture }: { id: number; view: StepView; picture: Picture }) {
  const { index, channel, channels, difference, field } = view;
  useLayoutEffect(() => difference && showPeak(`${id} ${index} ${channel}`, difference), [difference]);
  const probe = chosen.value.spot;
  const [x, y] = pixelAt(picture, probe);
  const cell = clamp(y * picture.width + x, 0, picture.data.length - 1);
  const explain = (): void =>
    void askModel('cutExcerpt', { id, index, element: channel * picture.data.length + cell }).then(
      openExcerpt,
      (error: unknown) => notify(messageOf(error), 'error'),
    );
  const figure = (title: string, own: Picture) => (
    <Figure title={title} shape={own.shape}>
      <PictureCanvas picture={own} label={title} probe={probe} onProbe={point}>
        <ColourScale scale={own.scale} />
      </PictureCanvas>
    </Figure>
  );
  return (
    <>
      <div class="pictures step-pictures" {...holding}>
        {figure(
          channels > 1 ? `channel ${channel}${view.channelsLast ? ', of the last axis' : ''}` : 'result',
          picture,
        )}
        {difference && figure('difference', difference)}
        {field && <Field {...{ field, cell }} />}
      </div>
      {view.hasPage && (
        <div class="actions">
          <button type="button" onClick={explain}>
            Explain this cell
          </button>
          <span class="hint">Click the picture to choose a cell. Its operator’s page shows the arithmetic.</span>
        </div>
      )}
    </>
  );
}

interface StepCardProps extends Omit<StepRequest, 'id'> {
  run: Run;
  busy: boolean;
  onChannel: (channel: number) => void;
}

export function StepCard({ run: { id, graph }, busy, onChannel, ...request }: StepCardProps) {
  const job = useModelJob('viewStep', { id, ...request });
  const view = job.output;
  // The heading is that of the pictures, which may be a moment behind the selection.
  const index = view?.index ?? request.index;
  const node = graph.nodes[index];
  if (!node) return null;
  const options = Object.entries(view?.options ?? {}).filter(([, value]) => value !== null);
  return (
    <Card
      title={`Step ${index}: ${node.op}`}
      busy={busy || job.busy}
      hint={<code class="step-name">{node.name}</code>}
      actions={
        <SaveButton
          small
          what="step"
          file={`model-step-${request.index}.npy`}
          make={() => askModel('saveStep', { id, index: request.index })}
        />
      }
    >
      <ErrorText text={busy || job.busy ? undefined : job.error?.message} />
      {view && (
        <>
          <Facts
            facts={{
              shape: formatShape(node.shape),
              range: view.notNumbers + view.infinities === countOf(node.shape) ? 'none' : formatExtent(view.extent),
              mean: formatNumber(view.mean, 4),
              ...(view.notNumbers > 0 && { NaN: formatCount(view.notNumbers) }),
              ...(view.infinities > 0 && { infinite: formatCount(view.infinities) }),
              ...(node.op !== 'input' && { time: formatTime(node.milliseconds) }),
            }}
          />
          {options.length > 0 && (
            <ul class="step-options" aria-label="Options of the step">
              {options.map(([name, value]) => (
                <li key={name}>
                  {name} <b>{formatOption(value)}</b>
                </li>
              ))}
            </ul>
          )}
          {view.picture && <Planes id={id} view={view} picture={view.picture} />}
          {view.thumbnails.length > 0 && <Channels {...{ view, onChannel }} />}
          {view.weights.length > 0 && <Weights weights={view.weights} />}
        </>
      )}
    </Card>
  );
}
