import { expect, test } from '@playwright/test';
import { parseNumbers } from '../../../web/src/data/parse-numbers';

const SQUARE = { shape: [2, 2], data: [1.5, 2, -3, 4000] };

test('the same table is read from every way of printing it', () => {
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
    '1.5\t2\r\n-3\t4000\r\n',
    '1,5\t2\n−3\t4000',
    '1.5\t2\n-3\t4,000',
    '1.5,2\n\n-3,4000\n',
    '1.5, 2,\n-3, 4000,',
    '1.5,2\n-3,"4,000"',
    '1,5;2\n;\n-3;4.000,0',
    'sep=;\n1,5;2\n-3;4 000',
    '  1.5   2\n -3  4000',
    '\uFEFFx,y\n1.5,2\n-3,4000',
    ',0,1\n0,1.5,2\n1,-3,4000\n',
    '\tx\ty\n0\t1.5\t2\n1\t-3\t4000',
    '     a     b\n0  1.5     2\n1 -3.0  4000',
    'Results, March 2024\n\n"col 1";"col 2"\n"1,5";"2"\n"-3";"4000"',
  ];
  for (const text of spellings) expect(parseNumbers(text).cells, text).toEqual(SQUARE);
});

test('lists, scalars, special values and headers', () => {
  expect(parseNumbers('1,2,3').cells).toEqual({ shape: [3], data: [1, 2, 3] });
  expect(parseNumbers('1\n2').cells).toEqual({ shape: [2, 1], data: [1, 2] });
  expect(parseNumbers('tensor(2.5)').cells.data).toEqual([2.5]);
  expect(parseNumbers('nan NaN inf -inf +Infinity True').cells.data).toEqual([
    NaN,
    NaN,
    Infinity,
    -Infinity,
    Infinity,
    1,
  ]);
  expect(parseNumbers('a,b\n1,5')).toEqual({
    cells: { shape: [2], data: [1, 5] },
    notice: 'Skipped the header “a,b”.',
  });
  expect(parseNumbers('1,234;2,5').cells.data).toEqual([1.234, 2.5]);
});

test('what the commas mean can be said', () => {
  expect(parseNumbers('1,5\n2,5', 'separator').cells).toEqual({ shape: [2, 2], data: [1, 5, 2, 5] });
  expect(parseNumbers('1,5\n2,5', 'decimal').cells).toEqual({ shape: [2, 1], data: [1.5, 2.5] });
  expect(parseNumbers('1,234\t5', 'separator').cells.data).toEqual([1234, 5]);
  expect(parseNumbers('1,234\t5', 'decimal').cells.data).toEqual([1.234, 5]);
  expect(parseNumbers('1,234\n5,678,000.5', 'thousands').cells).toEqual({ shape: [2, 1], data: [1234, 5678000.5] });
  expect(parseNumbers('[1,234, 5, -6,000]', 'thousands').cells.data).toEqual([1234, 5, -6000]);
  expect(parseNumbers('1,234, 5, -6,000', 'thousands').cells.data).toEqual([1234, 5, -6000]);
  expect(parseNumbers('"1,200","300"\n4,"5,000"', 'thousands').cells.data).toEqual([1200, 300, 4, 5000]);
  expect(parseNumbers('"1,200","300"', 'decimal').cells.data).toEqual([1.2, 300]);
  expect(() => parseNumbers('1,5', 'thousands')).toThrow('“1,5”, which is not a number');
});

test('nothing is guessed: each fault is named', () => {
  const faults = {
    '': 'no numbers',
    'a,b': 'no numbers',
    '1,5\n2,5': 'Line 1: “1,5” is ambiguous',
    '1,234\t5': '“1,234” is ambiguous',
    '1,5;2.5': '“2.5” is ambiguous',
    'tensor([1., 2., ..., 9.])': 'cut short',
    '[[1, 2], [3': 'cut short',
    'tensor([1, 2]': 'cut short',
    '[[1, 2], [3]]': 'differ in length',
    '[1, [2]]': 'mixed',
    '[[1], 2]': 'mixed',
    '[1] [2]': 'one array at a time',
    '1\t2\n3': 'line 1 has 2, line 2 has 1',
    '1\t\t3': 'Line 1, column 2 is empty',
    '1\tx\n3\t4': 'Line 1, column 2 holds “x”',
    '1 2 x\n3 4 5': 'Line 1, column 3 holds “x”',
    '1\t2\n3\t5%': '“5%”, which is not a number',
    '[1e39]': 'too large for float32',
    '[1+2j]': 'not a number',
    ['['.repeat(1000)]: 'nested more than 16',
    ['1 '.repeat(1_100_000)]: 'too large',
  };
  for (const [text, message] of Object.entries(faults))
    expect(() => parseNumbers(text), text.slice(0, 40)).toThrow(message);
});
