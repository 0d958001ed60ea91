import { writeNpy } from 'kernlet';
import { toTensor, type Cells } from '../../data/cells';
import { OWN, ownSources, sourceOf, type Source } from '../../data/sources';
import type { CountSources } from './count-data';
import type { PoissonSettings } from './settings';

export const FROM_NUMBERS = 'From the Numbers tab';

const inline = (cells: Cells): Source => ({
  name: FROM_NUMBERS,
  url: `data:;base64,${btoa(String.fromCharCode(...writeNpy(toTensor(cells))))}`,
});

export function countSourcesOf({ counts, predictions, photo, input, target }: PoissonSettings): CountSources {
  const isPhoto = counts === 'photo';
  const file = isPhoto ? sourceOf('photo', photo) : sourceOf('counts', counts);
  const own = predictions === OWN ? ownSources.value.predictions : undefined;
  return {
    isPhoto,
    counts: counts === 'numbers' ? inline(target) : file,
    predictions: predictions === 'numbers' ? inline(input) : own,
  };
}
