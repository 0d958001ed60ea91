import type { ComponentType } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CodeCard, type CodeCardProps } from '../code/code-card';
import { RecipeCard } from '../code/recipe-card';
import type { Snippets } from '../code/torch-call';
import { MAX_SIDE, type Cells } from '../data/cells';
import { ANY_FILE, TABLE_FILES } from '../data/files';
import { OWN } from '../data/sources';
import type { Settings, Value } from '../state/fields';
import { presetState, showsPreset, type Preset, type Side } from '../state/link';
import { flushAddress } from '../state/location';
import { callRefused } from '../state/notices';
import { usePageState } from '../state/use-page-state';
import { CopyButton, FileButton, Segmented } from '../ui/inputs';
import { RefusalContext } from '../ui/refusal';
import { SideContext } from '../ui/side';
import { useDragging } from '../ui/use-dragging';
import { OptionsPanel } from './options-panel';
import { useLastGood, type PageDefinition, type Refusal } from './page';
import { PageHeading } from './page-heading';
import { useFiles } from './use-files';

function currentLink(): string {
  flushAddress();
  return location.href;
}

interface CodeProps<S> {
  settings: S;
  fallback: S;
  write: (settings: S) => Snippets;
  subject: CodeCardProps['subject'];
}

function Code<S>({ settings, fallback, write, subject }: CodeProps<S>) {
  // Writing and colouring the code would cost a drag its frames.
  const dragging = useDragging(settings);
  const settled = useRef(settings);
  if (!dragging) settled.current = settings;
  return <CodeCard snippets={useLastGood(settled.current, fallback, write).result} subject={subject} busy={dragging} />;
}

function OperatorPage<S extends Settings>({ page }: { page: PageDefinition<S> }) {
  const format = useMemo(() => ({ ...page, fields: page.fields() }), [page]);
  const store = usePageState(format);
  const { preset, view, a, b, side } = store.state;
  const fallback = useMemo(() => presetState(format, preset).a, [format, preset]);
  const [refusal, report] = useState<Refusal>();
  const { Component, snippets = page.snippets } = page.views.find(({ id }) => id === view) ?? page.views[0];
  const choice = b ? { side, onSide: (chosen: Side) => store.update({ side: chosen }) } : undefined;
  const refused = refusal && `${b ? `${refusal.side.toUpperCase()}: ` : ''}${refusal.message.replace(/\.?$/, '.')}`;
  useLayoutEffect(() => {
    callRefused.value = refusal !== undefined;
    return () => (callRefused.value = false);
  }, [refusal]);

  const start = (from: Preset<S>): void => store.update(presetState(format, from));
  const fitsGrid = (cells: Cells): boolean => {
    try {
      return page.takeCells?.(cells, a) !== undefined;
    } catch (error) {
      // A long side suggests a picture. A small array that does not fit has a fault worth naming.
      if (cells.shape.some((size) => size > MAX_SIDE)) return false;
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
              {...{ a, b, side, fallback, report }}
              set={(patch, both) => store.set(patch, both ?? side)}
            />
            {snippets && (
              <Code
                key={`${preset.id} ${view}`}
                settings={side === 'b' && b ? b : a}
                fallback={fallback}
                write={snippets}
                subject={view !== page.source ? 'shown' : snippets === page.snippets ? 'borrowed' : 'standIn'}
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
