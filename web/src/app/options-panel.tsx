import { useState } from 'preact/hooks';
import { usedIn, type Field, type Settings, type Value } from '../state/fields';
import type { Side } from '../state/link';
import type { PageStore } from '../state/use-page-state';
import { Control, ErrorText } from '../ui/control';
import { Segmented } from '../ui/inputs';
import type { PageDefinition, Refusal } from './page';

interface OptionsPanelProps<S extends Settings> {
  fields: readonly Field[];
  store: PageStore<S>;
  refusal: Refusal | undefined;
  idleNote: PageDefinition<S>['idleNote'];
  onChange: (name: string, value: Value, side: Side) => void;
}

const SIDES: readonly { id: Side; label: string }[] = [
  { id: 'a', label: 'Edit A' },
  { id: 'b', label: 'Edit B' },
];

/** The control to put a refusal beside: the one just used, or else the first that the message names. */
export function culprit(fields: readonly Field[], message: string, edited: string | undefined): Field | undefined {
  const words = message.toLowerCase().replaceAll('_', '').split(/\W+/);
  const named = words.flatMap((word) => fields.filter(({ name }) => name.toLowerCase() === word));
  return fields.find(({ name }) => name === edited) ?? named[0];
}

/** The controls of the current view. On a narrow screen it is a drawer at the bottom. */
export function OptionsPanel<S extends Settings>({ fields, store, refusal, idleNote, onChange }: OptionsPanelProps<S>) {
  const { a, b, view, side } = store.state;
  const [open, setOpen] = useState(false);
  const settings = side === 'b' && b ? b : a;
  const shown = fields.filter((field) => field.help !== undefined && usedIn(view, field));
  const blamed = refusal?.side === side ? culprit(shown, refusal.message, store.edited) : undefined;
  const elsewhere = refusal && !blamed ? `${b ? `${refusal.side.toUpperCase()}: ` : ''}${refusal.message}` : undefined;
  const differs = ({ name }: Field): boolean => b !== null && JSON.stringify(a[name]) !== JSON.stringify(b[name]);
  const noteOf = (group = '') => idleNote?.(group, settings, view);
  const toggle = (): void => {
    setOpen(!open);
    // The drawer covers the lower half of the screen, so a result that is still down there moves up.
    const top = document.querySelector('.stage :is(.figures, figure)')?.getBoundingClientRect().top ?? 0;
    if (!open && top > 0) scrollBy({ top: top - 8 });
  };

  return (
    <aside class="options" aria-label="Options" data-open={open ? '' : undefined}>
      <button type="button" class="drawer-handle" aria-expanded={open} onClick={toggle}>
        Options {blamed && <span class="flag">Check {blamed.label ?? blamed.name}</span>}
      </button>
      <div class="options-body">
        <div class="compare" hidden={fields.every(({ shared }) => shared)}>
          <label>
            <input
              type="checkbox"
              role="switch"
              checked={b !== null}
              onChange={() => store.update(b ? { b: null, side: 'a' } : { b: a, side: 'b' })}
            />
            Compare
          </label>
          {b && (
            <Segmented
              label="Side to edit"
              value={side}
              choices={SIDES}
              onChange={(id) => store.update({ side: id })}
            />
          )}
        </div>
        <ErrorText text={elsewhere} />
        {[...new Set(shown.map(({ group }) => group))].map((group) => (
          <fieldset key={group}>
            <legend>{group}</legend>
            {noteOf(group) && <p class="warning">{noteOf(group)}</p>}
            {shown
              .filter((field) => field.group === group)
              .map((field) => (
                <div key={field.name} data-differs={differs(field) ? '' : undefined}>
                  <Control
                    field={field}
                    settings={settings}
                    error={field === blamed ? refusal?.message : undefined}
                    onChange={(value) => onChange(field.name, value, side)}
                  />
                </div>
              ))}
          </fieldset>
        ))}
      </div>
    </aside>
  );
}
