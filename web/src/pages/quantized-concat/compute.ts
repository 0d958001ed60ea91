import { dequantize, quantizedConcat } from 'kernlet';
import { traceQuantizedConcat } from 'kernlet/trace';
import { generate, range, valueAt } from '../../data/cells';
import { codesOf, levelOf, LEVELS, rangesOf, type ConcatSettings } from './settings';

/** What becomes of each of an input's 256 levels. */
export interface Fate {
  readonly level: number;
  /** Among the output's codes, from 0 to 255. */
  readonly landing: number;
  /** The real value after the concatenation, less that before it. */
  readonly error: number;
}

function fatesOf(settings: ConcatSettings): readonly [Fate[], Fate[]] {
  const { mins, maxes } = rangesOf(settings);
  const ramp = codesOf(
    generate([LEVELS], (level) => level),
    settings.dtype,
  );
  const { output, outputMin, outputMax } = quantizedConcat(0, [ramp, ramp], mins, maxes);
  const after = dequantize(output, outputMin, outputMax);
  const of = (input: 0 | 1): Fate[] => {
    const before = dequantize(ramp, mins[input], maxes[input]);
    return range(LEVELS).map((level) => ({
      level,
      landing: levelOf(valueAt(output, input * LEVELS + level), settings.dtype),
      error: valueAt(after, input * LEVELS + level) - valueAt(before, level),
    }));
  };
  return [of(0), of(1)];
}

export function concatNumbers(settings: ConcatSettings) {
  const { concatDim, dtype } = settings;
  const values = [codesOf(settings.first, dtype), codesOf(settings.second, dtype)] as const;
  const { mins, maxes } = rangesOf(settings);
  const run = () => quantizedConcat(concatDim, values, mins, maxes);
  const value = run();
  return {
    ...value,
    values,
    run,
    real: dequantize(value.output, value.outputMin, value.outputMax),
    traces: range(value.output.data.length).map((index) => traceQuantizedConcat(concatDim, values, mins, maxes, index)),
    fates: fatesOf(settings),
  };
}

export type Joined = ReturnType<typeof concatNumbers>;
