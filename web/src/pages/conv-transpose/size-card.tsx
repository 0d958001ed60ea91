import { columnsOf, range, rowsOf } from '../../data/cells';
import { messageOf } from '../../data/format';
import type { Pair } from '../../state/fields';
import { SizeEditor } from '../../ui/control';
import { Card, Explanation } from '../../ui/layout';
import type { Convolved } from './compute';
import { TRIED_SIZE } from './fields';
import { resultShape } from './settings';

const FORMULA = '(in − 1) × stride − 2 × padding + dilation × (kernel − 1) + outputPadding + 1';

/** The formula in numbers for each axis, by name. A square call has one line. */
function workingOf({ input, weight, options }: Convolved, size: Pair, side: string) {
  const { stride, padding, dilation, outputPadding } = options;
  let shape: number[];
  try {
    shape = resultShape([...input.shape.slice(0, 2), ...size], weight, options);
  } catch (error) {
    return { [`${side}refused`]: messageOf(error) };
  }
  const along = (axis: 0 | 1, sizeOf: typeof rowsOf) => {
    const total = sizeOf({ shape });
    const sizes = range(stride[axis]).map((extra) => String(total - outputPadding[axis] + extra));
    const terms = `(${size[axis]} − 1) × ${stride[axis]} − 2 × ${padding[axis]} + ${dilation[axis]} × (${sizeOf(weight)} − 1) + ${outputPadding[axis]} + 1`;
    const line = (
      <>
        {terms}{' '}
        <span class="term">
          = <b>{total}</b>
        </span>
        {sizes.length > 1 && outputPadding[axis] < stride[axis] && (
          <span class="aside">
            Sizes {new Intl.ListFormat('en-GB').format(sizes)} convolve to {size[axis]}; outputPadding picks one.
          </span>
        )}
      </>
    );
    return { terms, line };
  };
  const [height, width] = [along(0, rowsOf), along(1, columnsOf)];
  if (height.terms === width.terms) return { [`${side}each side`]: height.line };
  return { [`${side}height`]: height.line, [`${side}width`]: width.line };
}

interface SizeCardProps {
  result: Convolved;
  sides: Readonly<Record<'a' | 'b', Convolved>> | null;
  /** A size to use in place of the input's. */
  tried: Pair | null;
  onTry: (size: Pair | null) => void;
  lead: boolean;
}

export function SizeCard({ result, sides, tried, onTry, lead }: SizeCardProps) {
  const size = tried ?? [rowsOf(result.input), columnsOf(result.input)];
  const steps = sides
    ? { ...workingOf(sides.a, size, 'A, '), ...workingOf(sides.b, size, 'B, ') }
    : workingOf(result, size, '');
  return (
    <Card
      title="Output size"
      lead={lead}
      hint={tried ? 'For the size you gave. The grids keep their own.' : 'Type your own input’s size into the formula.'}
      actions={
        <>
          {tried && (
            <button type="button" class="quiet small" onClick={() => onTry(null)}>
              Use the grid’s
            </button>
          )}
          <code>in</code>
          <SizeEditor label="formula’s" longest={TRIED_SIZE.bounds?.[1]} value={size} onChange={onTry} />
        </>
      }
    >
      <Explanation title={FORMULA} steps={steps} />
    </Card>
  );
}
