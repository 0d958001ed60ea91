import { fitToPlane, generate, type Cells } from '../../data/cells';
import { cellsField, schemaField, sourceField, type Field, type OptionalPair } from '../../state/fields';

export type PoolSettings = Readonly<{ outputSize: OptionalPair; photoSize: OptionalPair; input: Cells; photo: string }>;

/** Digits in no visible order. */
export const digits = (rows: number, columns: number): Cells =>
  generate([rows, columns], (index) => ((index * index + 7 * index + 3) % 23) % 10);

export function poolFields(): Field[] {
  const outputSize = (change: Partial<Field>): Field =>
    schemaField('AdaptiveMaxPool2dFuncOptions', 'outputSize', { group: 'adaptiveMaxPool2d', ...change });
  return [
    outputSize({ default: [3, 3], views: ['numbers', 'gradient'] }),
    outputSize({ name: 'photoSize', label: 'outputSize', default: [45, 80], bounds: [-64, 4096], views: ['photo'] }),
    cellsField('input', digits(5, 5), fitToPlane),
    sourceField('photo', 'coffee'),
  ];
}
