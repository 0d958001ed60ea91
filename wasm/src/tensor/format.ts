import type { TensorData } from './dtype.js';
import { countOf } from './input.js';

const MAX_SHOWN_WHOLE = 200;
const SHOWN_AT_EACH_END = 3;
/** Bounds the text of a tensor with many short dimensions. */
const MAX_SHOWN = 2000;

function formatElement(value: number | bigint | undefined): string {
  return typeof value === 'number' && !Number.isInteger(value) ? String(Number(value.toPrecision(5))) : String(value);
}

/** The elements in nested brackets, as PyTorch prints them: of a large tensor, only the ends of each dimension. */
export function formatElements(data: TensorData, shape: readonly number[], indent: number): string {
  let shown = 0;
  const format = (dim: number, offset: number): string => {
    const size = shape[dim];
    if (size === undefined) {
      shown++;
      return formatElement(data[offset]);
    }
    if (shown > MAX_SHOWN) return '...';
    const stride = countOf(shape.slice(dim + 1));
    const cut = data.length > MAX_SHOWN_WHOLE && size > 2 * SHOWN_AT_EACH_END;
    const parts: string[] = [];
    for (let index = 0; index < size; index++) {
      if (cut && index === SHOWN_AT_EACH_END) {
        parts.push('...');
        index = size - SHOWN_AT_EACH_END;
      }
      parts.push(format(dim + 1, offset + index * stride));
    }
    return `[${parts.join(dim + 1 < shape.length ? `,\n${' '.repeat(indent + dim + 1)}` : ', ')}]`;
  };
  return data.length ? format(0, 0) : '[]';
}
