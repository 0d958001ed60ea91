import { photoCallSnippets } from '../../code/photo-call';
import type { Snippets } from '../../code/torch-call';
import { convCall } from './compute';
import { callFor } from './photo';
import type { UpsampleSettings } from './settings';

export function upsampleSnippets(settings: UpsampleSettings, inputShape: readonly number[]): Snippets {
  const { weight, options, outputShape } = callFor(inputShape, settings);
  return photoCallSnippets({ inputShape, tensors: { weight }, call: convCall(options), outputShape });
}
