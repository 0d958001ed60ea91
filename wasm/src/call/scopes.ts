import type { Block } from '../tensor/block.js';

/** The live results of each open `scope()` or `forward()`, the innermost last. */
const openScopes: Set<Block>[] = [];

export const allScopes = (): Set<Block>[] => [...openScopes];
export const currentScope = (): Set<Block> | undefined => openScopes[openScopes.length - 1];

/** Runs `body` in a new scope. What is still in that at the end is freed, and then said to have met `fate`. */
export function inNewScope<Result>(fate: string, body: (results: Set<Block>) => Result): Result {
  const results = new Set<Block>();
  openScopes.push(results);
  try {
    return body(results);
  } finally {
    openScopes.pop();
    for (const block of results) block.free(fate);
  }
}
