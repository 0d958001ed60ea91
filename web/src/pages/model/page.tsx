import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { OptionsPanel } from '../../app/options-panel';
import { PageHeading } from '../../app/page-heading';
import { usePresets } from '../../app/use-presets';
import { OWN, sourceOf } from '../../data/sources';
import { useFeed } from '../../live/use-feed';
import type { Pair, Value } from '../../state/fields';
import { showsPreset } from '../../state/link';
import { address, currentLink } from '../../state/location';
import { notify } from '../../state/notices';
import { usePageState } from '../../state/use-page-state';
import { CopyButton, FileButton } from '../../ui/inputs';
import { Card } from '../../ui/layout';
import { SkipToResult } from '../../ui/skip';
import { wasStopped } from '../../worker/client';
import { companionsOf, lacksData, modelOf, openFiles, ownModel, refused, type Model } from './files';
import { InputsBar } from './inputs-bar';
import { asPicture, takesWholeNumbers } from './request';
import { Results } from './results';
import {
  describeChanges,
  FORMAT,
  levelsFor,
  normalizationOf,
  numbersOf,
  PHOTO_GROUP,
  withoutSample,
  type ModelSettings,
} from './settings';
import { useRun } from './use-run';

const HEADING = {
  title: 'Your model',
  subtitle: 'loadOnnx · inspect',
  about: 'A model’s graph, the numbers of every step, and the arithmetic of one cell.',
  presets: FORMAT.presets,
};

/** Gives `take` all the files that are dropped or pasted on the page together. */
function useDroppedFiles(take: (...files: File[]) => void): void {
  const latest = useRef(take);
  latest.current = take;
  useEffect(() => {
    const listening = new AbortController();
    const receive = (event: Event, data: DataTransfer | null): void => {
      if (!data?.files.length) return;
      event.preventDefault();
      latest.current(...data.files);
    };
    addEventListener('dragover', (event) => event.preventDefault(), listening);
    addEventListener('drop', (event) => receive(event, event.dataTransfer), listening);
    addEventListener('paste', (event) => receive(event, event.clipboardData), listening);
    return () => listening.abort();
  }, []);
}

/** How the first input that is given the photo takes it. */
function pictureOf(model: Model, size: Pair) {
  const { arrays } = companionsOf(model);
  return model.inputs
    .flatMap((input) => (Object.hasOwn(arrays, input.name) ? [] : (asPicture(input, size) ?? [])))
    .at(0);
}

const takesBytes = ({ inputs }: Model, size: Pair): boolean =>
  inputs.some((input) => asPicture(input, size) && takesWholeNumbers(input));

/** Says which of the photo's options have no effect. */
function idleNote(model: Model, { size }: ModelSettings): string | false {
  const picture = pictureOf(model, size);
  if (!picture) return 'No input is given the photo. A .npy file is used as it is.';
  return (
    picture.size.join() !== size.join() && `The model fixes the size, so the photo becomes ${picture.size.join(' × ')}.`
  );
}

function RefusedModel({ name, message }: { name: string; message: string }) {
  const top = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => top.current?.scrollIntoView({ block: 'nearest' }), [message]);
  return (
    <Card
      title="This model cannot be opened"
      hint={lacksData(message) ? `Drop the missing files now, or together with ${name}.` : name}
      actions={
        <button type="button" class="quiet" onClick={() => (refused.value = undefined)}>
          Close
        </button>
      }
    >
      <p ref={top} class="error lines" role="alert">
        {message}
      </p>
    </Card>
  );
}

/** The settings that the visitor's model last had, for the way back from a sample. */
let ownSettings: ModelSettings | undefined;

export function ModelPage() {
  const store = usePageState(FORMAT);
  const { preset, a: settings } = store.state;
  const { size, order, range, mean, std } = settings;
  const model = modelOf(settings.model);
  const feed = useFeed();
  const start = usePresets(FORMAT, store);
  const { run, busy, error, again } = useRun({
    model: model.source,
    arrays: companionsOf(model).arrays,
    photo: sourceOf('photo', settings.photo),
    preprocessing: { size, order, range, mean, std },
  });
  useLayoutEffect(() => {
    if (settings.model !== OWN || ownModel.peek()) return;
    notify('This link was made with a model’s file, which links do not hold. A sample stands in for it.', 'error');
  }, [address.value]);
  useLayoutEffect(() => {
    if (model === ownModel.peek()) ownSettings = settings;
  });
  // Frames need an input to go to, and the button that stops them goes with the results.
  const takesFrames = error === undefined && pictureOf(model, size) !== undefined;
  useLayoutEffect(() => {
    if (feed.active && !takesFrames) feed.stop();
  }, [feed.active, takesFrames]);

  const showModel = (next: Model): string => {
    feed.stop();
    const bytes = takesBytes(next, size);
    const changes = {
      ...(settings.model !== OWN && withoutSample(settings, preset.settings)),
      ...(bytes !== takesBytes(model, size) && levelsFor(bytes)),
    };
    store.set({ model: OWN, step: null, channel: 0, ...changes });
    // The size that the photo gets, since a model may fix it.
    const [before, after] = [pictureOf(next, size), pictureOf(next, changes.size ?? size)];
    if (!before || !after) return '';
    return describeChanges({ ...settings, size: before.size }, { ...settings, ...changes, size: after.size });
  };
  const showPhoto = (photo: string): void => {
    feed.stop();
    store.set({ photo });
  };
  const open = (...files: File[]): void =>
    void openFiles(files, {
      model,
      onModel: showModel,
      onPhoto: () => showPhoto(OWN),
      onRecording: () => store.set({ step: null, channel: 0 }),
      onVideo: feed.playFile,
    });
  useDroppedFiles(open);
  const change = (name: string, value: Value): void =>
    store.set(name === 'normalize' ? numbersOf(value as string) : { [name]: value });
  const followsAnOption = FORMAT.fields.some(({ name, group }) => name === store.edited && group === PHOTO_GROUP);
  const refusal =
    error && followsAnOption && !wasStopped(error) ? { side: 'a' as const, message: error, earlier: false } : undefined;
  const shown = { ...store, state: { ...store.state, a: { ...settings, normalize: normalizationOf(settings) } } };

  return (
    <div class="operator-page">
      <PageHeading page={HEADING} preset={preset} intact={showsPreset(FORMAT, store.state)} onPreset={start} />
      <SkipToResult />
      <OptionsPanel
        fields={FORMAT.fields}
        store={shown}
        refusal={refusal}
        idleNote={(group) => group === PHOTO_GROUP && idleNote(model, settings)}
        onChange={change}
      />
      <div class="stage model-stage" data-busy={busy ? '' : undefined}>
        <div class="toolbar">
          <InputsBar {...{ model, settings }} onPhoto={showPhoto} />
          <div class="actions">
            {ownModel.value && model !== ownModel.value && (
              <button type="button" class="quiet" onClick={() => store.set({ ...ownSettings, model: OWN })}>
                Back to your model
              </button>
            )}
            <FileButton label="Open a file…" multiple onFile={open} />
            <CopyButton label="Copy link" text={currentLink} />
          </div>
        </div>
        {refused.value && <RefusedModel name={refused.value.file.name} message={refused.value.message} />}
        {error !== undefined && (
          <Card
            title="No result"
            hint={
              error.includes('out of memory')
                ? 'This page keeps the result of every step. Try a smaller input.'
                : model.source.name
            }
            actions={
              <button type="button" class="quiet" onClick={again}>
                Run again
              </button>
            }
          >
            <p class="error lines" role="alert">
              {error}
            </p>
          </Card>
        )}
        {run && error === undefined && (
          <Results {...{ run, busy, model, settings, feed }} set={store.set} onFile={open} />
        )}
        {!run && busy && (
          <div class="placeholder" aria-busy="true">
            Running {model.source.name}…
          </div>
        )}
      </div>
    </div>
  );
}
