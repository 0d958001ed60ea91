import { cppProgram, type Language } from './literals';
import { stepsOf, type Program, type Steps } from './program';
import {
  CPP_PREAMBLE,
  cppCall,
  cppPrint,
  cppTensor,
  javascriptCall,
  javascriptPrint,
  javascriptTensor,
  pythonCall,
  pythonCheck,
  pythonProgram,
  pythonTensor,
} from './statements';

export type Snippets = Readonly<Record<Language, string>>;

function javascript({ tensors, calls, printed }: Steps): string {
  return [
    `import { init, tensor, ${calls.map(({ name }) => name).join(', ')} } from 'kernlet';`,
    '',
    'await init();',
    ...Object.entries(tensors).map(([name, values]) => javascriptTensor(name, values)),
    ...calls.map(javascriptCall),
    ...printed.map(javascriptPrint),
  ].join('\n');
}

function cpp({ tensors, calls, printed }: Steps): string {
  const body = [
    ...Object.entries(tensors).map(([name, values]) => cppTensor(name, values)),
    ...calls.map(cppCall),
    printed.map(cppPrint).join('\n  std::puts("");\n'),
  ];
  return cppProgram(body, CPP_PREAMBLE);
}

function python({ tensors, calls, expected, backward }: Program): string {
  const gradients = Object.entries(backward?.expected ?? {});
  const operands = [
    ...Object.values(tensors),
    expected,
    ...(backward ? [backward.gradOutput] : []),
    ...gradients.map(([, shown]) => shown),
  ];
  const ending = backward
    ? [
        pythonTensor('grad_output', backward.gradOutput),
        `gradients = torch.autograd.grad(output, [${gradients.map(([name]) => name).join(', ')}], grad_output)`,
        ...gradients.flatMap(([name, shown], index) =>
          pythonCheck(
            `gradients[${index}]`,
            shown,
            operands,
            backward.divergence?.gradient === name ? backward.divergence : undefined,
          ),
        ),
      ]
    : pythonCheck('output', expected, operands);
  return pythonProgram([
    ...Object.entries(tensors).map(([name, values]) => pythonTensor(name, values, backward && ', requires_grad=True')),
    ...calls.map(pythonCall),
    ...ending,
  ]);
}

/** A program of operators that PyTorch has, in each language. */
export function torchSnippets(program: Program): Snippets {
  const steps = stepsOf(program);
  return { javascript: javascript(steps), cpp: cpp(steps), python: python(program) };
}
