import { cppProgram, flatStatement, floatSpeller, nestedStatement, type Language } from '../../code/literals';
import type { Snippets } from '../../code/torch-call';
import { concatNumbers } from './compute';
import { INPUTS, rangesOf, type ConcatSettings } from './settings';

const TYPES = {
  uint8: { array: 'Uint8Array', cpp: 'std::uint8_t', tensorflow: 'quint8' },
  int32: { array: 'Int32Array', cpp: 'std::int32_t', tensorflow: 'qint32' },
};

export function concatSnippets(settings: ConcatSettings): Snippets {
  const { concatDim, dtype } = settings;
  const { values, output, outputMin, outputMax } = concatNumbers(settings);
  const { mins, maxes } = rangesOf(settings);
  const type = TYPES[dtype];
  const inputs = ([0, 1] as const).map((input) => ({ name: INPUTS[input], codes: values[input] }));
  const floats = (numbers: readonly number[], language: Language): string =>
    numbers.map(floatSpeller(language)).join(', ');
  const pythonFloats = (numbers: readonly number[]): string =>
    numbers.map((value) => floats([value], 'python').replace(/^-?\d+$/, '$&.0')).join(', ');

  const javascript = [
    "import { init, tensor, quantizedConcat } from 'kernlet';",
    '',
    'await init();',
    ...inputs.map(({ name, codes }) =>
      flatStatement(`const ${name} = tensor(${type.array}.of(`, codes, String, `), [${codes.shape.join(', ')}]);`),
    ),
    `const [mins, maxes] = [[${floats(mins, 'javascript')}], [${floats(maxes, 'javascript')}]];`,
    `const { output, outputMin, outputMax } = quantizedConcat(${concatDim}, [first, second], mins, maxes);`,
    "console.log(output.data.join(' '));",
  ].join('\n');

  const cpp = cppProgram([
    ...inputs.map(({ name, codes }) =>
      flatStatement(
        `  const auto ${name} = kernlet::tensor<${type.cpp}>({`,
        codes,
        String,
        `}, {${codes.shape.join(', ')}});`,
      ),
    ),
    '  const auto [output, output_min, output_max] =',
    `      kernlet::quantized_concat(${concatDim}, {first, second}, {${floats(mins, 'cpp')}}, {${floats(maxes, 'cpp')}});`,
    `  for (const int code : output.data<${type.cpp}>()) std::printf("%d ", code);`,
  ]);

  const python = [
    'import numpy as np',
    'import tensorflow as tf',
    '',
    ...inputs.map(({ name, codes }) =>
      nestedStatement(`${name} = tf.bitcast(np.${dtype}(`, codes, String, `), tf.${type.tensorflow})`),
    ),
    'output, output_min, output_max = tf.raw_ops.QuantizedConcat(',
    `    concat_dim=${concatDim}, values=[first, second], input_mins=[${pythonFloats(mins)}], input_maxes=[${pythonFloats(maxes)}]`,
    ')',
    '',
    nestedStatement('shown = ', output, String, ''),
    `np.testing.assert_array_equal(tf.bitcast(output, tf.${dtype}), shown)`,
    `np.testing.assert_array_equal([output_min, output_max], np.float32([${floats([outputMin, outputMax], 'python')}]))`,
  ].join('\n');

  return { javascript, cpp, python };
}
