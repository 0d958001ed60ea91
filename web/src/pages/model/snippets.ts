import type { ValueInfo } from 'kernlet';
import type { Offered } from '../../code/listings-card';
import { numberLiteral, type Language } from '../../code/literals';
import type { Cells } from '../../data/cells';
import type { Run } from './jobs/session';
import { asPicture, formatInfo, type PictureInput } from './request';
import type { Preprocessing } from './settings';

/** JSON's strings are those of all three languages. */
const quoted = (text: string): string => JSON.stringify(text);

interface Input {
  readonly info: ValueInfo;
  /** Missing if it is given as an array. */
  readonly picture: PictureInput | undefined;
  readonly variable: string;
}

const inputsOf = ({ inputs, request }: Run): Input[] =>
  inputs.map((info, at) => ({
    info,
    picture: Object.hasOwn(request.arrays, info.name) ? undefined : asPicture(info, request.preprocessing.size),
    variable: inputs.length > 1 ? `input${at}` : 'input',
  }));

/** The options of `fromImageData`, each a number or a list, and the methods to call on its result. */
function conversionOf({ dtype }: ValueInfo, picture: PictureInput, settings: Preprocessing, language: Language) {
  const { channels, size, channelsLast, batched } = picture;
  const list = (values: readonly number[]): string => {
    const items = values.map((value) => numberLiteral(value, language)).join(', ');
    return language === 'cpp' ? `{${items}}` : `[${items}]`;
  };
  const flipped = settings.order === 'BGR' && channels === 3;
  // The channels are still in the photo's order when they are normalized.
  const ordered = (cells: Cells | null) => cells && list(flipped ? cells.data.toReversed() : cells.data);
  const options = {
    channels: channels !== 3 && String(channels),
    size: list(size),
    antialias: 'true',
    range: settings.range === '0-255' && list([0, 255]),
    mean: ordered(settings.mean),
    std: ordered(settings.std),
  };
  const type = language === 'cpp' ? `kernlet::k${dtype.replace(/^u?./, (start) => start.toUpperCase())}` : `'${dtype}'`;
  const methods = [
    flipped && `.flip(${list([1])})`,
    channelsLast && `.permute(${list([0, 2, 3, 1])})`,
    !batched && '.squeeze(0)',
    !dtype.startsWith('float') && '.round()',
    dtype !== 'float32' && `.to(${type})`,
  ];
  return { options: Object.entries(options).filter(([, value]) => value), methods: methods.filter(Boolean).join('') };
}

function javascript(run: Run): string {
  const { model, preprocessing } = run.request;
  const inputs = inputsOf(run);
  const arrays = inputs.filter(({ picture }) => !picture);
  const hasPhoto = arrays.length < inputs.length;
  const data = model.data.map(({ name }) => `${quoted(name)}: await bytesOf(${quoted(name)})`).join(', ');
  const conversions = inputs.flatMap(({ info, picture, variable }) => {
    if (!picture) return [];
    const { options, methods } = conversionOf(info, picture, preprocessing, 'javascript');
    return [
      `  const ${variable} = fromImageData(image, {`,
      ...options.map((option) => `    ${option.join(': ')},`),
      `  })${methods};`,
    ];
  });
  const parameters = [
    ...(hasPhoto ? [['image', 'an ImageData']] : []),
    ...arrays.map(({ info, variable }) => [variable, `a ${info.dtype} tensor ${formatInfo(info)}`]),
  ];
  return [
    `import { ${hasPhoto ? 'fromImageData, ' : ''}init, loadOnnx } from 'kernlet';`,
    '',
    'await init();',
    'const bytesOf = async (url) => (await fetch(url)).arrayBuffer();',
    `const model = loadOnnx(await bytesOf(${quoted(model.name)})${data && `, {\n  externalData: { ${data} },\n}`});`,
    '',
    `/** Takes ${parameters.map(([, what]) => what).join(' and ') || 'nothing'}. Gives the outputs by their names. */`,
    `export function predict(${parameters.map(([name]) => name).join(', ')}) {`,
    ...conversions,
    `  return model.run({ ${inputs.map(({ info, variable }) => `${quoted(info.name)}: ${variable}`).join(', ')} });`,
    '}',
  ].join('\n');
}

function cpp(run: Run): string {
  const { model, arrays, preprocessing } = run.request;
  const inputs = inputsOf(run);
  const reading = inputs.flatMap(({ info, picture, variable }) => {
    if (!picture) return [`  const auto ${variable} = load_npy(${quoted(arrays[info.name]?.name ?? '')});`];
    const { options, methods } = conversionOf(info, picture, preprocessing, 'cpp');
    return [
      `  const auto ${variable} = kernlet::from_image_data(pixels, kernlet::FromImageDataOptions()`,
      `${options.map(([name, value]) => `      .${name}(${String(value)})`).join('\n')})${methods};`,
    ];
  });
  const pixels = [
    '  // The photo as uint8 [H, W, 3], from your image decoder.',
    '  const auto pixels = load_npy("photo.npy");',
  ];
  return `#include <kernlet/kernlet.h>

#include <fstream>
#include <iostream>

kernlet::Tensor load_npy(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return kernlet::read_npy(std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {}));
}

int main() {
  const auto model = kernlet::load_onnx(${quoted(model.name)});
${[...(inputs.some(({ picture }) => picture) ? pixels : []), ...reading].join('\n')}
  const auto outputs = model.run({${inputs.map(({ info, variable }) => `{${quoted(info.name)}, ${variable}}`).join(', ')}});
  for (const auto& output : outputs)
    std::cout << output.key() << ' ' << output.value().sizes() << " mean "
              << output.value().to(kernlet::kFloat64).mean().item<double>() << '\\n';
}`;
}

export const runningCode = (run: Run): [Offered, Offered] => [
  { label: 'JavaScript', language: 'javascript', code: javascript(run) },
  { label: 'C++', language: 'cpp', code: cpp(run) },
];

/** The file that an input is saved to, for the Python to read. */
export const inputFile = (count: number, at: number): string => `model-input${count > 1 ? `-${at}` : ''}.npy`;

export function recordingCode({ inputs, outputs, request }: Run): [Offered, Offered] {
  const loads = inputs.map(({ name }, at) => `${quoted(name)}: np.load("${inputFile(inputs.length, at)}")`);
  const given = `inputs = {${loads.join(', ')}}`;
  const torch = `import numpy as np
import torch
from torch.utils._pytree import tree_flatten

${given}
results = dict(inputs)

def record(name):
    def hook(module, args, output):
        if torch.is_tensor(output):  # Cloned, as the next layer may work in place.
            results[f"{len(results)}:{name}:{type(module).__name__}"] = output.cpu().clone().numpy()
    return hook

# \`model\` is your nn.Module, on the CPU.
leaves = [(name, module) for name, module in model.named_modules() if not list(module.children())]
hooks = [module.register_forward_hook(record(name)) for name, module in leaves]
with torch.no_grad():
    outputs, _ = tree_flatten(model.eval()(*map(torch.tensor, inputs.values())))
for hook in hooks:
    hook.remove()
results.update(zip([${outputs.map(quoted).join(', ')}], filter(torch.is_tensor, outputs)))
np.savez("recorded.npz", **results)`;
  const onnx = `import numpy as np
import onnx
import onnxruntime

${given}
graph = onnx.load(${quoted(request.model.name)})
names = [name for node in graph.graph.node if node.op_type != "Constant" for name in node.output if name]
del graph.graph.output[:]
graph.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
values = onnxruntime.InferenceSession(graph.SerializeToString()).run(names, inputs)
np.savez("recorded.npz", **inputs, **dict(zip(names, values)))`;
  return [
    { label: 'PyTorch', language: 'python', code: torch },
    { label: 'ONNX Runtime', language: 'python', code: onnx },
  ];
}
