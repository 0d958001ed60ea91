// Pairs the results in a recording with a model's steps.
import type { Step, Tensor } from 'kernlet';
import { relativeError } from '../../../../../examples/first-difference.ts';

export interface Matching {
  readonly pairs: Map<Step, { readonly name: string; readonly tensor: Tensor }>;
  /** By name, why a result has no step. */
  readonly unmatched: Map<string, string>;
}

/** What the page's Python writes for a PyTorch module: the call's number, the module's name and its class. */
const MODULE_KEY = /^(\d+):(.*):(\w+)$/;

/** The steps that a class becomes, where they are not named after it. */
const OPS: Readonly<Record<string, string>> = {
  batchnorm1d: 'batchnorm',
  batchnorm2d: 'batchnorm',
  instancenorm2d: 'instancenorm',
  relu6: 'clamp',
  hardtanh: 'clamp',
  upsample: 'resize',
  reflectionpad2d: 'pad',
};

/** So near that the two are the same result, whatever the tolerance. */
const SAME = 1e-3;

const opOf = (type: string): string => OPS[type.toLowerCase()] ?? type.toLowerCase();

/** A linear layer on more than two axes is exported as a product, and then a sum if it has a bias. */
function kindOf(step: Step, steps: readonly Step[]): string {
  const addsBias = ({ op, inputNames }: Step): boolean => op === 'add' && inputNames.includes('');
  const isProduct = ({ op, inputNames }: Step): boolean => op === 'matmul' && inputNames[1] === '';
  const isLinear = isProduct(step)
    ? !steps.some((next) => addsBias(next) && next.inputNames.includes(step.name))
    : addsBias(step) && steps.some((last) => isProduct(last) && step.inputNames.includes(last.name));
  return isLinear ? 'linear' : step.op.toLowerCase();
}

/**
 * Exporters do not keep the names of modules, so those are matched in order. A result goes to the next step of its shape
 * that has its numbers, or else to the next of its shape and kind.
 */
function matchModules(steps: readonly Step[], recorded: [string, Tensor][], { pairs, unmatched }: Matching): void {
  const calls = recorded
    .map(([key, tensor]) => {
      const [, order, name = '', type = ''] = MODULE_KEY.exec(key) ?? [];
      return { order: Number(order), name: `${name} (${type})`, op: opOf(type), tensor };
    })
    .sort((a, b) => a.order - b.order);
  const isNormalized = (step: Step): boolean =>
    steps.some(({ op, inputNames }) => op === 'batchNorm' && inputNames[0] === step.name);
  let [next, foldedInto] = [0, ''];
  for (const [at, { name, tensor, op: own }] of calls.entries()) {
    const op = foldedInto || own;
    const shaped = steps
      .slice(next)
      .filter((step) => step.op !== 'input' && step.output.shape.join() === tensor.shape.join());
    const alike = shaped.find((step) => kindOf(step, steps) === op);
    const same = shaped.find((step) => relativeError(step.output, tensor) <= SAME);
    // An exporter folds a batch norm into the layer before it, whose step then gives the batch norm's result.
    const folded =
      !same && alike && /^(conv|linear)/.test(op) && calls[at + 1]?.op === 'batchnorm' && !isNormalized(alike);
    foldedInto = folded ? op : '';
    const step = folded ? undefined : alike && relativeError(alike.output, tensor) <= SAME ? alike : (same ?? alike);
    if (step) {
      pairs.set(step, { name, tensor });
      next = steps.indexOf(step) + 1;
    } else unmatched.set(name, folded ? 'folded with the batch norm after it' : 'no step gives it alone');
  }
}

export function match(steps: readonly Step[], recorded: Readonly<Record<string, Tensor>>): Matching {
  const matching: Matching = { pairs: new Map(), unmatched: new Map() };
  const named = new Map(steps.map((step) => [step.name, step]));
  const isModule = (name: string): boolean => !named.has(name) && MODULE_KEY.test(name);
  const modules = Object.entries(recorded).filter(([name]) => isModule(name));
  matchModules(steps, modules, matching);
  // A name is surer than a place in the order, so it has the last word.
  for (const [name, tensor] of Object.entries(recorded)) {
    const step = named.get(name);
    if (step) matching.pairs.set(step, { name, tensor });
    else if (!isModule(name)) matching.unmatched.set(name, 'no step has its name: it may be a view or a constant');
  }
  return matching;
}
