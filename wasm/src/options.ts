import type { OptionsClassName } from './generated/options.js';
import { optionsClasses, type OptionField } from './schema.js';

export * from './generated/options.js';

/** The fields of every options class, with their types, defaults and help: enough to build a form from. */
export function schema(): Record<OptionsClassName, readonly OptionField[]> {
  const entries = optionsClasses().map(({ name, fields }) => [name, fields]);
  return Object.fromEntries(entries) as Record<OptionsClassName, readonly OptionField[]>;
}
