import { gridSample, scope } from 'kernlet';
import { columnsOf, rowsOf } from '../../data/cells';
import { formatNumber } from '../../data/format';
import { arraysLike, paintLike, photoJob } from '../../worker/photo-job';
import { samplerOptions, thetaOf, type WarpSettings } from './settings';
import { warpGrid } from './warp';

export const warpPhoto = photoJob((photo, settings: WarpSettings, time) => {
  const { value, milliseconds } = scope(() => {
    const grid = warpGrid(photo.tensor.shape, settings);
    return time(() => gridSample(photo.tensor, grid, samplerOptions(settings)));
  });
  const entries = Array.from(thetaOf(settings, columnsOf(value) / rowsOf(value)).data, (entry) =>
    formatNumber(entry, 4),
  );
  const theta = `[[${entries.slice(0, 3).join(', ')}], [${entries.slice(3).join(', ')}]]`;
  return {
    picture: paintLike(photo, value),
    milliseconds,
    facts: { theta },
    arrays: arraysLike(photo, { output: value }),
  };
});
