import { rgb } from 'd3-color';
import { interpolateMagma, interpolateViridis } from 'd3-scale-chromatic';
import { clamp, range, type Values } from './cells';

export type Rgb = readonly [number, number, number];
export type Extent = readonly [number, number];
export type ColourMap = 'viridis' | 'magma' | 'grey';

export interface Scale {
  readonly map: ColourMap;
  readonly extent: Extent;
  /** Those of NaN and the infinities that occur. */
  readonly nonFinite?: readonly number[];
  /** Whether some values lie below the extent, and whether some lie above. They have its ends' colours. */
  readonly open?: readonly [boolean, boolean];
  /** Whether the planes are drawn as red, green and blue, so that no one ramp describes them. */
  readonly inColour?: boolean;
}

export const NON_FINITE = [NaN, Infinity, -Infinity];

function sample(interpolate: (position: number) => string): Rgb[] {
  return range(256).map((level) => {
    const { r, g, b } = rgb(interpolate(level / 255));
    return [r, g, b];
  });
}

export const COLOUR_MAPS: Record<ColourMap, readonly Rgb[]> = {
  viridis: sample(interpolateViridis),
  magma: sample(interpolateMagma),
  grey: range(256).map((level) => [level, level, level]),
};

/** Colours that none of the maps comes near. */
const NAN_COLOUR: Rgb = [255, 64, 255];
const INFINITY_COLOUR: Rgb = [214, 20, 20];
const MINUS_INFINITY_COLOUR: Rgb = [120, 226, 255];

export function colourOf(value: number, { map, extent }: Scale): Rgb {
  if (Number.isNaN(value)) return NAN_COLOUR;
  if (!Number.isFinite(value)) return value > 0 ? INFINITY_COLOUR : MINUS_INFINITY_COLOUR;
  const span = extent[1] - extent[0];
  const flat = map === 'viridis' ? 0.4 : 0;
  const position = span > 0 ? clamp((value - extent[0]) / span, 0, 1) : flat;
  return COLOUR_MAPS[map][Math.round(position * 255)] ?? NAN_COLOUR;
}

export const css = (colour: Rgb): string => `rgb(${colour.join(' ')})`;

/** Black or white, whichever has the greater WCAG contrast on `background`. */
export function inkOn([red, green, blue]: Rgb): string {
  const linear = (level: number): number => ((level / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) > 0.179 ? '#000' : '#fff';
}

/** A spread this small is float32's rounding, which a whole ramp would show as a pattern. */
const ROUNDING = 2e-6;

/** The scale that spans the finite numbers of all of `sources`, and `also`. */
export function scaleOf(sources: readonly Values[], map: ColourMap = 'viridis', also: readonly number[] = []): Scale {
  const all = sources.flatMap(({ data }) => Array.from(data)).concat(also);
  const finite = all.filter(Number.isFinite);
  const [low, high] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const extent: Extent = [low, high - low > ROUNDING * Math.abs(high) ? high : low];
  return { map, extent, nonFinite: NON_FINITE.filter((value) => all.includes(value)) };
}
