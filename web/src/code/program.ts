import type { Values } from '../data/cells';
import { optionsOf, type OptionsClass, type Settings } from '../state/fields';

/** One call of the library. Its options are written from the schema. */
export interface Call {
  readonly results: readonly string[];
  /** The JavaScript name. */
  readonly name: string;
  readonly tensors: readonly string[];
  readonly optionsClass: OptionsClass;
  /** Holds the options by name. A tensor among them must be one of the program's, under the option's name. */
  readonly options: Settings;
}

/** Elements of one gradient that are NaN in PyTorch and not in Kernlet. */
export interface Divergence {
  readonly gradient: string;
  /** Which ones, in Python. */
  readonly where: string;
  readonly note: string;
}

export interface Program {
  readonly tensors: Readonly<Record<string, Values>>;
  /** The last one's first result is named `output`. */
  readonly calls: readonly Call[];
  readonly expected: Values;
  /** Makes it a program of the gradients. They are by the names of the calls' tensors. */
  readonly backward?: {
    readonly gradOutput: Values;
    readonly expected: Readonly<Record<string, Values>>;
    readonly divergence?: Divergence | undefined;
  };
}

/** What a program says in Kernlet, which has no autograd. */
export interface Steps {
  readonly tensors: Program['tensors'];
  readonly calls: readonly Call[];
  /** An expression for each tensor to print. */
  readonly printed: readonly string[];
}

/** The tensors of a call, with those among its options. */
function operandsOf({ tensors, optionsClass, options }: Call): string[] {
  const given = optionsOf(optionsClass).filter(({ name, type }) => type === 'tensor' && options[name]);
  return [...tensors, ...given.map(({ name }) => name)];
}

export function stepsOf({ tensors, calls, backward }: Program): Steps {
  if (!backward) return { tensors, calls, printed: ['output'] };
  const gradients = new Map([['output', 'gradOutput']]);
  const backwardCalls = calls.toReversed().map((call): Call => {
    const [result = ''] = call.results;
    const holder = result === 'output' ? 'gradients' : `${result}Gradients`;
    for (const name of operandsOf(call)) gradients.set(name, `${holder}.${name}`);
    return {
      ...call,
      results: [holder],
      name: call.name.replace(/(WithIndices)?$/, 'Backward'),
      tensors: [gradients.get(result) ?? '', ...call.tensors],
    };
  });
  return {
    tensors: { ...tensors, gradOutput: backward.gradOutput },
    // A backward function needs the forward call's arguments, but not its result.
    calls: [...calls.slice(0, -1), ...backwardCalls],
    printed: Object.keys(backward.expected).map((name) => gradients.get(name) ?? ''),
  };
}
