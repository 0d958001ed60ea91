// A traced function may read a module's fields without calling its `forward`. So `compile` looks through the modules
// that are alive for those that hold what it has read.
const living = new Set<WeakRef<object>>();
/** Cloudflare Workers have no such registry before the compatibility date 2025-05-05. */
const collected =
  typeof FinalizationRegistry === 'function'
    ? new FinalizationRegistry<WeakRef<object>>((gone) => living.delete(gone))
    : undefined;

export function noteLiving(module: object): void {
  if (!collected) return;
  const reference = new WeakRef(module);
  living.add(reference);
  collected.register(module, reference);
}

export const livingModules = (): object[] => [...living].flatMap((reference) => reference.deref() ?? []);
