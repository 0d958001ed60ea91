import { useMemo } from 'preact/hooks';
import { culprit } from '../../app/options-panel';
import { useComparison } from '../../app/photo-view';
import { photoImporter, useFiles } from '../../app/use-files';
import { formatShape, formatTime } from '../../data/format';
import type { Picture } from '../../data/picture';
import { OWN, sourceOf } from '../../data/sources';
import { sourceField, type Field } from '../../state/fields';
import { openFile } from '../../state/importing';
import { presetState } from '../../state/link';
import { usePageState, type PageStore } from '../../state/use-page-state';
import { ColourScale } from '../../ui/colour-scale';
import { Control, ErrorText } from '../../ui/control';
import { FileButton } from '../../ui/inputs';
import { Facts } from '../../ui/layout';
import { PageLink } from '../../ui/page-link';
import { Placeholder } from '../../ui/photo-card';
import { PictureCanvas } from '../../ui/picture';
import { PlanePicker, SourcePicker } from '../../ui/source-picker';
import { useProbe } from '../../ui/use-probe';
import { useJob, type JobState } from '../../worker/use-job';
import { homeFormat, namesOf, OPERATORS, type HomeSettings, type OperatorSummary } from './cards';
import { useHandOver } from './hand-over';
import { ModelInvitation, Recipes } from './recipes';

interface TileProps {
  store: PageStore<HomeSettings>;
  original: JobState<Picture>;
}

function OperatorTile({
  operator,
  fields,
  store,
  original,
}: TileProps & { operator: OperatorSummary; fields: readonly Field[] }) {
  const settings = store.state.a;
  // Only its own settings, so that another tile's control does not run it again.
  const names = namesOf(operator);
  const a = Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name))) as HomeSettings;
  const source = sourceOf('photo', settings.photo);
  const job = useComparison(operator.job, { source, a, b: null });
  const result = job.output?.a;
  // Its own: one place in all the tiles would suggest that no operator moves a pixel.
  const probing = useProbe({ name: source.url, ready: !job.busy }, result?.picture);
  const fieldsOf = (chosen: readonly string[]): Field[] =>
    chosen.flatMap((name) => fields.filter((field) => field.name === name));
  const blamed = job.error && culprit(fieldsOf([...operator.main, ...operator.more]), job.error.message, store.edited);
  const control = (field: Field) => (
    <Control
      key={field.name}
      field={field}
      settings={settings}
      error={field === blamed ? job.error?.message : undefined}
      onChange={(value) => store.set({ [field.name]: value })}
    />
  );
  return (
    <section
      class="card tile"
      aria-label={operator.title}
      data-busy={job.busy ? '' : undefined}
      data-stale={job.error && ''}
    >
      <h2>
        <PageLink page={operator.path}>{operator.title}</PageLink>
      </h2>
      <p class="hint">{operator.about}</p>
      {result ? (
        <div class="tile-result">
          <PictureCanvas
            frame={original.output}
            picture={result.picture}
            label={`Result of ${operator.title}`}
            preview={job.output.preview}
            {...probing}
          >
            {result.picture.scale.map !== 'grey' && <ColourScale scale={result.picture.scale} />}
          </PictureCanvas>
          <Facts
            facts={{
              shape: formatShape(result.picture.shape),
              mean: result.picture.mean,
              'kernel time': formatTime(job.output.cold ? undefined : result.milliseconds),
            }}
          />
        </div>
      ) : (
        <Placeholder job={job} />
      )}
      <ErrorText text={blamed ? undefined : job.error?.message} />
      {fieldsOf(operator.main).map(control)}
      {operator.more.length > 0 && (
        <details>
          <summary>More options</summary>
          {fieldsOf(operator.more).map(control)}
          {result?.facts && <Facts facts={result.facts} />}
        </details>
      )}
    </section>
  );
}

function PhotoTile({ store, original: job }: TileProps) {
  const { photo } = store.state.a;
  const source = sourceOf('photo', photo);
  const probing = useProbe({ name: source.url, ready: !job.busy }, job.output);
  const importer = photoImporter(() => store.set({ photo: OWN }));
  useFiles(importer);
  return (
    <section class="card tile" aria-label="The input" data-busy={job.busy ? '' : undefined}>
      <h2>The input</h2>
      <p class="hint">Pick a photo, or drop your own anywhere on the page.</p>
      {job.output ? (
        <div class="tile-result">
          <PictureCanvas picture={job.output} label="The input photo" {...probing} />
          <Facts facts={{ shape: formatShape(job.output.shape), type: 'float32' }} />
        </div>
      ) : (
        <Placeholder job={job} />
      )}
      <ErrorText text={job.error?.message} />
      <div class="actions">
        <SourcePicker kind="photo" value={photo} onChange={(choice) => store.set({ photo: choice })} />
        <FileButton label="Open a file…" accept="image/*,.npy" onFile={(file) => openFile(importer, file)} />
      </div>
      <PlanePicker source={source} />
      <p class="credit">{source.credit}</p>
    </section>
  );
}

export function HomePage() {
  const format = useMemo(() => homeFormat(sourceField('photo', 'chelsea')), []);
  const store = usePageState(format);
  const source = sourceOf('photo', store.state.a.photo);
  const original = useJob('originalPhoto', source);
  useHandOver(store.state.a, presetState(format, store.state.preset).a);
  const shared = { store, original };
  return (
    <div class="home">
      <header class="hero">
        <h1>See what the operator did.</h1>
        <p>
          Five operators from PyTorch and TensorFlow, running here on WebAssembly SIMD. Open one to find the option
          behind a shifted picture or an off-by-one shape, and leave with the code.
        </p>
      </header>
      <div class="tiles">
        <PhotoTile {...shared} />
        {OPERATORS.map((operator) => (
          <OperatorTile key={operator.path} operator={operator} fields={format.fields} {...shared} />
        ))}
      </div>
      <ModelInvitation />
      <Recipes />
    </div>
  );
}
