import type { ComponentType } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { RecipeCard } from '../code/recipe-card';
import type { Cells } from '../data/cells';
import { NUMBER_FILES, TABLE_FILES } from '../data/files';
import { OWN, sourceOf } from '../data/sources';
import { usedIn, type Settings, type Value } from '../state/fields';
import { openFile } from '../state/importing';
import { showsPreset, type Side } from '../state/link';
import { currentLink } from '../state/location';
import { callRefused } from '../state/notices';
import { usePageState } from '../state/use-page-state';
import { PasteButton } from '../ui/import-dialog';
import { CopyButton, FileButton, Segmented } from '../ui/inputs';
import { RefusalContext } from '../ui/refusal';
import { SideContext } from '../ui/side';
import { SkipToResult } from '../ui/skip';
import { ExcerptNote } from './excerpt';
import { OptionsPanel } from './options-panel';
import type { PageDefinition, Refusal } from './page';
import { PageHeading } from './page-heading';
import { photoImporter, useFiles } from './use-files';
import { usePresets } from './use-presets';
import { Code, PhotoCode } from './view-code';

function OperatorPage<S extends Settings>({ page }: { page: PageDefinition<S> }) {
  const format = useMemo(() => ({ ...page, fields: page.fields() }), [page]);
  const store = usePageState(format);
  const { preset, view, a, b, side } = store.state;
  const [refusal, report] = useState<Refusal>();
  const {
    Component,
    showsPhoto,
    photoSnippets,
    snippets = page.snippets,
  } = page.views.find(({ id }) => id === view) ?? page.views[0];
  const shown = side === 'b' && b ? b : a;
  const choice = b ? { side, onSide: (chosen: Side) => store.update({ side: chosen }) } : undefined;
  const refused = refusal && {
    ...refusal,
    message: `${b ? `${refusal.side.toUpperCase()}: ` : ''}${refusal.message.replace(/\.?$/, '.')}`,
  };
  useLayoutEffect(() => {
    callRefused.value = refusal !== undefined;
    return () => (callRefused.value = false);
  }, [refusal]);

  const start = usePresets(format, store);
  const { takeCells } = page;
  const importer =
    page.importer?.(store.set, a, view) ??
    photoImporter(
      () =>
        store.set(
          { photo: OWN, ...page.alongWith?.('photo', a) } as Settings as Partial<S>,
          'a',
          showsPhoto ? view : 'photo',
        ),
      takeCells && ((cells: Cells) => store.set((own) => takeCells(cells, own), 'both', page.views[0].id)),
    );
  useFiles(importer);
  const change = (name: string, value: Value, edited: Side): void => {
    const changed = { ...(edited === 'b' && b ? b : a), [name]: value };
    store.set({ [name]: value, ...page.alongWith?.(name, changed) } as Partial<S>, edited);
  };

  return (
    <div class="operator-page">
      <PageHeading page={page} preset={preset} intact={showsPreset(format, store.state)} onPreset={start} />
      <SkipToResult />
      {format.fields.some(({ help }) => help) && (
        <OptionsPanel fields={format.fields} {...{ store, refusal }} idleNote={page.idleNote} onChange={change} />
      )}
      <div class="stage">
        <div class="toolbar">
          {page.views.length > 1 && (
            <Segmented label="View" value={view} choices={page.views} onChange={(id) => store.update({ view: id })} />
          )}
          <div class="actions">
            {page.source === 'table' && <PasteButton importer={importer} small={false} />}
            <FileButton
              label="Open a file…"
              accept={page.source === 'table' ? TABLE_FILES : `image/*,${NUMBER_FILES}`}
              onFile={(file) => openFile(importer, file)}
            />
            <CopyButton label="Copy link" text={currentLink} />
          </div>
        </div>
        <ExcerptNote />
        <SideContext.Provider value={choice}>
          <RefusalContext.Provider value={refused}>
            <Component
              key={preset.id}
              presetId={preset.id}
              {...{ a, b, side, report }}
              fields={format.fields.filter((field) => usedIn(view, field))}
              set={(patch, both, next) => store.set(patch, both ?? side, next)}
            />
            {photoSnippets && (
              <PhotoCode settings={shown} source={sourceOf('photo', a.photo as string)} write={photoSnippets} />
            )}
            {snippets && !photoSnippets && (
              <Code
                key={`${preset.id} ${view}`}
                settings={shown}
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
