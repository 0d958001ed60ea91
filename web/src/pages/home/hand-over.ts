import { useLayoutEffect } from 'preact/hooks';
import { encodeValue, type Settings } from '../../state/fields';
import { handOver } from '../../state/visits';
import { namesOf, OPERATORS } from './cards';

/** What the operators' pages last got. What the visitor has since changed there is not set back. */
let handed: Settings | undefined;

const only = (names: readonly string[], settings: Settings): Settings =>
  Object.fromEntries(names.map((name) => [name, settings[name] ?? null]));

/** Once the visitor changes the photo or a tile, the operator's page opens on that same picture. */
export function useHandOver(settings: Settings, initial: Settings): void {
  useLayoutEffect(() => {
    const before = handed ?? initial;
    handed = settings;
    for (const operator of OPERATORS) {
      const names = [...namesOf(operator), 'photo'];
      const changed = names.filter((name) => encodeValue(settings[name] ?? null) !== encodeValue(before[name] ?? null));
      if (changed.length === 0) continue;
      const changes = only(changed, settings);
      const opening = operator.opensWith?.(changes) ?? {};
      handOver(operator.path, { ...changes, view: 'photo', ...opening }, { ...only(names, settings), compare: false });
    }
  }, [settings]);
}
