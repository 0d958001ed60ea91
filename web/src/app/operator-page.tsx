import type { ComponentType } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { RecipeCard } from '../code/recipe-card';
import { MAX_SIDE, planesOf, type Cells } from '../data/cells';
import { ANY_FILE, TABLE_FILES } from '../data/files';
import { OWN, sourceOf } from '../data/sources';
import type { Settings, Value } from '../state/fields';
import { presetState, showsPreset, type Preset, type Side } from '../state/link';
import { flushAddress } from '../state/location';
import { callRefused } from '../state/notices';
import { usePageState } from '../state/use-page-state';
import { CopyButton, FileButton, Segmented } from '../ui/inputs';
import { RefusalContext } from '../ui/refusal';
import { SideContext } from '../ui/side';
import { SkipToResult } from '../ui/skip';
import { OptionsPanel } from './options-panel';
import type { PageDefinition, Refusal } from './page';
import { PageHeading } from './page-heading';
import { useFiles } from './use-files';
import { Code, PhotoCode } from './view-code';

function currentLink(): string {
  flushAddress();
  return location.href;
}

function OperatorPage<S extends Settings>({ page }: { page: PageDefinition<S> }) {
  const format = useMemo(() => ({ ...page, fields: page.fields() }), [page]);
  const store = usePageState(format);
  const { preset, view, a, b, side } = store.state;
  const fallback = useMemo(() => presetState(format, preset).a, [format, preset]);
  const [refusal, report] = useState<Refusal>();
  const {
    Component,
    photoSnippets,
    snippets = page.snippets,
  } = page.views.find(({ id }) => id === view) ?? page.views[0];
  const shown = side === 'b' && b ? b : a;
  const choice = b ? { side, onSide: (chosen: Side) => store.update({ side: chosen }) } : undefined;
  const refused = refusal && `${b ? `${refusal.side.toUpperCase()}: ` : ''}${refusal.message.replace(/\.?$/, '.')}`;
  useLayoutEffect(() => {
    callRefused.value = refusal !== undefined;
    return () => (callRefused.value = false);
  }, [refusal]);

  // Remembered across a preset that brings a photo of its own.
  const keepsOwn = useRef(false);
  if (a.photo === OWN || !preset.needsItsPhoto) keepsOwn.current = a.photo === OWN;
  const start = (from: Preset<S>): void => {
    const state = presetState(format, from);
    const kept = keepsOwn.current && !from.needsItsPhoto && { photo: OWN };
    store.update({ ...state, a: { ...state.a, ...kept }, b: state.b && { ...state.b, ...kept } });
  };
  const fitsGrid = (cells: Cells): boolean => {
    try {
      return page.takeCells?.(cells, a) !== undefined;
    } catch (error) {
      // A long side or several planes suggest a picture. Any other array that does not fit has a fault worth naming.
      if (cells.shape.some((size) => size > MAX_SIDE) || planesOf(cells) > 1) return false;
      throw error;
    }
  };
  const openFile = useFiles({
    kind: page.source,
    fitsGrid,
    onOpened: ({ cells }) => {
      if (cells) store.set(page.takeCells?.(cells, a) ?? {}, 'both', page.views[0].id);
      else store.set({ [page.source]: OWN, ...page.alongWith?.(page.source, a) } as Partial<S>, 'a', page.source);
    },
  });
  const change = (name: string, value: Value, edited: Side): void => {
    const changed = { ...(edited === 'b' && b ? b : a), [name]: value };
    store.set({ [name]: value, ...page.alongWith?.(name, changed) } as Partial<S>, edited);
  };

  return (
    <div class="operator-page">
      <PageHeading page={page} preset={preset} intact={showsPreset(format, store.state)} onPreset={start} />
      <SkipToResult />
      {format.fields.some(({ help }) => help) && (
        <OptionsPanel fields={format.fields} store={store} refusal={refusal} onChange={change} />
      )}
      <div class="stage">
        <div class="toolbar">
          {page.views.length > 1 && (
            <Segmented label="View" value={view} choices={page.views} onChange={(id) => store.update({ view: id })} />
          )}
          <div class="actions">
            <FileButton
              label="Open a file…"
              accept={page.source === 'table' ? TABLE_FILES : ANY_FILE}
              onFile={openFile}
            />
            <CopyButton label="Copy link" text={currentLink} />
          </div>
        </div>
        <SideContext.Provider value={choice}>
          <RefusalContext.Provider value={refused}>
            <Component
              key={preset.id}
              presetId={preset.id}
              {...{ a, b, side, fallback, report }}
              set={(patch, both) => store.set(patch, both ?? side)}
            />
            {photoSnippets && (
              <PhotoCode settings={shown} source={sourceOf('photo', a.photo as string)} write={photoSnippets} />
            )}
            {snippets && !photoSnippets && (
              <Code
                key={`${preset.id} ${view}`}
                settings={shown}
                fallback={fallback}
                write={snippets}
                subject={view === page.source ? 'standIn' : 'shown'}
              />
            )}
          </RefusalContext.Provider>
        </SideContext.Provider>
        {page.recipe && <RecipeCard recipe={page.recipe} />}
      </div>
    </div>
  );
}

/** A page with presets, an options panel, views, files and code, and its state in the address. */
export function operatorPage<S extends Settings>(page: PageDefinition<S>): ComponentType {
  return () => <OperatorPage page={page} />;
}
