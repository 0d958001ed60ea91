import { expect, test } from '@playwright/test';
import { formatCell } from '../../../web/src/data/format';
import { parseList } from '../../../web/src/data/parse-numbers';

test('the same array is read from every way of printing it', () => {
  const spellings = [
    '[[1.5, 2], [-3, 4000]]',
    '((1.5, 2), (-3, 4e3),)',
    '[[ 1.5e+00  2.0e+00]\n [-3.0e+00  4.0e+03]]',
    'array([[ 1.5,  2. ],\n       [-3. , 4000. ]], dtype=float32)',
    'x = np.array([[1.5, 2], [-3, 4000]])',
    "tensor([[ 1.5000,  2.0000],\n [-3.0000, 4000.]], device='cuda:0', grad_fn=<AddBackward0>)",
    'Parameter containing:\ntensor([[1.5, 2.], [-3., 4000.]], requires_grad=True)',
    'tf.Tensor(\n[[1.5 2. ]\n [-3. 4000.]], shape=(2, 2), dtype=float32)',
    '<tf.Tensor: shape=(2, 2), dtype=float32, numpy=\narray([[1.5, 2.], [-3., 4000.]], dtype=float32)>',
    '[[np.float32(1.5), np.int64(2)], [np.float64(-3.0), 4000]]',
  ];
  for (const text of spellings) expect(parseList(text), text).toEqual({ shape: [2, 2], data: [1.5, 2, -3, 4000] });
});

test('scalars and special values', () => {
  expect(parseList('tensor(2.5)').data).toEqual([2.5]);
  expect(parseList('[nan, -inf, True]').data).toEqual([NaN, -Infinity, 1]);
});

test('a table is no array, even under a title in brackets', () => {
  for (const text of ['1,2,3', 'n,x\n1,2', '(draft) Visits\nn,x\n1,2']) expect(parseList(text), text).toBeUndefined();
});

test('nothing is guessed: each fault is named', () => {
  const faults = {
    'tensor([1., 2., ..., 9.])': 'cut short',
    '[[1, 2], [3': 'cut short',
    'tensor([1, 2]': 'cut short',
    '[[1, 2], [3]]': 'differ in length',
    '[1, [2]]': 'mixed',
    '[[1], 2]': 'mixed',
    '[1] [2]': 'one array at a time',
    '[1e39]': 'too large for float32',
    '[1+2j]': 'not a number',
    ['['.repeat(1000)]: 'nested more than 16',
  };
  for (const [text, message] of Object.entries(faults))
    expect(() => parseList(text), text.slice(0, 40)).toThrow(message);
});

test('a cell shows no false digit', () => {
  const values = [12345.678, -12345.678, 12345, 1234.5678, 123456.7];
  expect(values.map(formatCell)).toEqual(['12346', '−12346', '12345', '1235', '1.2e5']);
});
