import { countOf, type Values } from '../data/cells';
import { cppProgram } from './literals';
import type { Call } from './program';
import * as write from './statements';
import type { Snippets } from './torch-call';

const NOTE = "Zeros of the photo's shape. Put your pixels here.";

interface PhotoCall {
  readonly inputShape: readonly number[];
  /** Those other than the input. */
  readonly tensors: Readonly<Record<string, Values>>;
  readonly call: Call;
  readonly outputShape: readonly number[];
}

/** A call whose options suit only a large input. That is too long to write out, so the code shows the result's shape. */
export function photoCallSnippets({ inputShape, tensors, call, outputShape }: PhotoCall): Snippets {
  const sizes = inputShape.join(', ');
  const declared = (declare: (name: string, values: Values) => string): string[] =>
    Object.entries(tensors).map(([name, values]) => declare(name, values));
  const javascript = [
    `import { init, tensor, ${call.name} } from 'kernlet';\n\nawait init();`,
    `// ${NOTE}`,
    `const input = tensor(new Float32Array(${countOf(inputShape)}), [${sizes}]);`,
    ...declared(write.javascriptTensor),
    write.javascriptCall(call),
    "console.log(output.shape.join(' '));",
  ];
  const cpp = [
    `  // ${NOTE}`,
    `  const auto input = kernlet::zeros({${sizes}});`,
    ...declared(write.cppTensor),
    write.cppCall(call),
    '  for (const long long size : output.sizes()) std::printf("%lld ", size);',
  ];
  const python = [
    `# ${NOTE}`,
    `input = torch.zeros(${sizes})`,
    ...declared(write.pythonTensor),
    write.pythonCall(call),
    '',
    `shown_shape = (${outputShape.join(', ')})`,
    'torch.testing.assert_close(tuple(output.shape), shown_shape)',
  ];
  return {
    javascript: javascript.join('\n'),
    cpp: cppProgram(cpp, write.CPP_PREAMBLE),
    python: write.pythonProgram(python),
  };
}
