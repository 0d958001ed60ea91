const MINUS = '−';

/** A number for reading: a true minus sign, and no more digits than asked for. */
export function formatNumber(value: number, digits = 6): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : `${MINUS}∞`;
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  let text = String(rounded);
  if (size >= 1e4 && size < 10 ** Math.max(digits, 5)) {
    // Written out, it shows five digits, so none of them may be a zero from rounding.
    if (digits < 5) text = value.toFixed(0);
  } else if (size !== 0 && (size < 1e-3 || size >= 1e4)) text = rounded.toExponential().replace('e+', 'e');
  return text.replaceAll('-', MINUS);
}

/** A number of at most about six characters, for a cell. */
export function formatCell(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e5 || size < 1e-3) return formatNumber(value, 2);
  return size < 1 ? formatNumber(Number(value.toFixed(3))) : formatNumber(value, 4);
}

/** A factor of a product: negative ones get parentheses. */
export function formatFactor(value: number): string {
  return value < 0 ? `(${formatNumber(value)})` : formatNumber(value);
}

/** The shortest decimal that reads back as the same float32. */
export function shortestFloat32(value: number): number {
  const single = Math.fround(value);
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(single.toPrecision(digits));
    if (Math.fround(candidate) === single) return candidate;
  }
  return Number(single.toPrecision(9));
}

export const formatShape = (shape: readonly number[]): string => `[${shape.join(', ')}]`;
export const formatCount = (count: number): string => count.toLocaleString('en-US');

/** `undefined` is a time that is still being measured. */
export function formatTime(milliseconds: number | undefined): string {
  if (milliseconds === undefined) return '…';
  // Browsers round their clocks to a tenth of a millisecond, so a single short call can measure as nothing.
  if (milliseconds === 0) return '< 0.1 ms';
  return milliseconds < 0.1 ? `${formatNumber(milliseconds * 1000, 2)} µs` : `${formatNumber(milliseconds, 3)} ms`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A ratio with four digits of its distance from 1, so that a small effect does not read as none. */
export function formatRatio(ratio: number): string {
  const zeros = Math.floor(-Math.log10(Math.abs(ratio - 1)));
  return formatNumber(ratio, zeros > 1 ? Math.min(4 + zeros, 15) : 4);
}
