// The Photo tab's code: what warp.ts does, written for an input of any size.
import { gridSample } from 'kernlet';
import { cppProgram, floatSpeller, nestedStatement, type Language } from '../../code/literals';
import * as write from '../../code/statements';
import type { Snippets } from '../../code/torch-call';
import { generate, toTensor } from '../../data/cells';
import { samplingCall } from './compute';
import { samplerOptions, thetaOf, type GridSampleSettings } from './settings';
import { bends, BRUSH_RADIUS, LENS_REST, warpGrid } from './warp';

/** Not square, or the aspect ratio would make no difference. */
const STAND_IN = generate([1, 1, 4, 6], (index) => ((7 * index + 3) % 11) / 10);

const NOTES = {
  input: 'A stand-in for the photo. Any [1, C, H, W] works in its place.',
  aspect: 'Both axes run from -1 to 1, so a true rotation needs the aspect ratio.',
  flow: 'Flow: the pixels around the end of each stroke read from around its start.',
  bend: 'Swirl and lens: each point turns and scales by its distance from the centre.',
};

const only = (wanted: unknown, text: string): string[] => (wanted ? [text] : []);

function thetaRows(settings: GridSampleSettings, language: Language): [string, string] {
  const [xx, xy, x, yx, yy, y] = Array.from(thetaOf(settings, 1).data, floatSpeller(language));
  const [over, times] = settings.keepAspect ? [' / aspect', ' * aspect'] : ['', ''];
  return [`${xx}, ${xy}${over}, ${x}`, `${yx}${times}, ${yy}, ${y}`];
}

const needsAspect = (settings: GridSampleSettings): boolean => settings.keepAspect || bends(settings);

function javascript(settings: GridSampleSettings): string {
  const { flow, swirl, lens, keepAspect, gridAlignCorners } = settings;
  const edits = flow !== null || bends(settings);
  const brush =
    flow &&
    `
// ${NOTES.flow}
${nestedStatement('const strokes = ', flow, String, ';')}
const radius = ${BRUSH_RADIUS} * Math.min(height, width);
const [xx, xy, , yx, yy] = theta.data;
for (const [fromX, fromY, toX, toY] of strokes) {
  const [backX, backY] = [2 * (fromX - toX), 2 * (fromY - toY)];
  for (let at = 0; at < height * width; at++) {
    const [x, y] = [(at % width) - toX * width, Math.floor(at / width) - toY * height];
    const pull = Math.max(0, 1 - (x * x + y * y) / radius ** 2) ** 2;
    points[2 * at] += pull * (xx * backX + xy * backY);
    points[2 * at + 1] += pull * (yx * backX + yy * backY);
  }
}`;
  const bend = `
// ${NOTES.bend}
const [swirl, lens] = [${swirl}, ${lens}];
const corner = 1 + aspect * aspect;
for (let at = 0; at < points.length; at += 2) {
  const [x, y] = [points[at] * aspect, points[at + 1]];
  const squared = Math.min(x * x + y * y, corner);
  const angle = swirl * Math.max(0, 1 - squared) ** 2;
  const gain = 1 + lens * (squared / corner - ${LENS_REST});
  points[at] = (gain * (Math.cos(angle) * x - Math.sin(angle) * y)) / aspect;
  points[at + 1] = gain * (Math.sin(angle) * x + Math.cos(angle) * y);
}`;
  return [
    "import { init, tensor, affineGrid, gridSample } from 'kernlet';\n\nawait init();",
    `// ${NOTES.input}`,
    write.javascriptTensor('input', STAND_IN),
    ...only(flow ?? needsAspect(settings), 'const [, , height, width] = input.shape;'),
    ...only(keepAspect, `// ${NOTES.aspect}`),
    ...only(needsAspect(settings), 'const aspect = width / height;'),
    `const theta = tensor([[[${thetaRows(settings, 'javascript').join('], [')}]]]);`,
    `const grid = affineGrid(theta, { size: input.shape, alignCorners: ${gridAlignCorners} });`,
    ...only(edits, 'const points = grid.data;'),
    ...(brush ? [brush] : []),
    ...only(bends(settings), bend),
    ...only(edits, '\ngrid.write(points);'),
    write.javascriptCall(samplingCall(settings)),
    write.javascriptPrint('output'),
  ].join('\n');
}

function cpp(settings: GridSampleSettings): string {
  const { flow, swirl, lens, keepAspect, gridAlignCorners } = settings;
  const edits = flow !== null || bends(settings);
  const strokes = flow && nestedStatement('  const double strokes[][4] = ', flow, String, ';');
  const brush =
    strokes &&
    `
  // ${NOTES.flow}
${strokes.replace(/=[^]*/, (lists) => lists.replaceAll('[', '{').replaceAll(']', '}'))}
  const double radius = ${BRUSH_RADIUS} * std::min(height, width);
  const auto matrix = theta.data<float>();
  for (const auto& [from_x, from_y, to_x, to_y] : strokes) {
    const double back_x = 2 * (from_x - to_x), back_y = 2 * (from_y - to_y);
    for (int64_t at = 0; at < height * width; ++at) {
      const double x = at % width - to_x * width, y = at / width - to_y * height;
      const double pull = std::pow(std::max(0.0, 1 - (x * x + y * y) / (radius * radius)), 2);
      points[2 * at] += pull * (matrix[0] * back_x + matrix[1] * back_y);
      points[2 * at + 1] += pull * (matrix[3] * back_x + matrix[4] * back_y);
    }
  }`;
  const bend = `
  // ${NOTES.bend}
  const double swirl = ${swirl}, lens = ${lens};
  const double corner = 1 + aspect * aspect;
  for (size_t at = 0; at < points.size(); at += 2) {
    const double x = points[at] * aspect, y = points[at + 1];
    const double squared = std::min(x * x + y * y, corner);
    const double angle = swirl * std::pow(std::max(0.0, 1 - squared), 2);
    const double gain = 1 + lens * (squared / corner - ${LENS_REST});
    points[at] = gain * (std::cos(angle) * x - std::sin(angle) * y) / aspect;
    points[at + 1] = gain * (std::sin(angle) * x + std::cos(angle) * y);
  }`;
  const body = [
    `  // ${NOTES.input}`,
    write.cppTensor('input', STAND_IN),
    ...only(flow ?? needsAspect(settings), '  const int64_t height = input.size(2), width = input.size(3);'),
    ...only(keepAspect, `  // ${NOTES.aspect}`),
    ...only(needsAspect(settings), '  const float aspect = static_cast<float>(width) / height;'),
    `  const auto theta = kernlet::tensor({${thetaRows(settings, 'cpp').join(', ')}}, {1, 2, 3});`,
    `  auto grid = F::affine_grid(theta, input.sizes(), /*align_corners=*/${gridAlignCorners});`,
    ...only(edits, '  const auto points = grid.data<float>();'),
    ...(brush ? [brush] : []),
    ...only(bends(settings), bend),
    ...only(edits, ''),
    write.cppCall(samplingCall(settings)),
    write.cppPrint('output'),
  ];
  return cppProgram(body, write.CPP_PREAMBLE);
}

function python(settings: GridSampleSettings): string {
  const { flow, swirl, lens, keepAspect, gridAlignCorners } = settings;
  const input = toTensor(STAND_IN);
  const output = gridSample(input, warpGrid(input.shape, settings), samplerOptions(settings));
  const brush =
    flow &&
    `
# ${NOTES.flow}
${nestedStatement('strokes = ', flow, String, '')}
radius = ${BRUSH_RADIUS} * min(height, width)
for from_x, from_y, to_x, to_y in strokes:
    x = torch.arange(width) - to_x * width
    y = torch.arange(height)[:, None] - to_y * height
    pull = (1 - (x * x + y * y) / radius**2).clamp(min=0) ** 2
    back = 2.0 * torch.tensor([from_x - to_x, from_y - to_y])
    grid += pull[..., None] * (theta[0, :, :2] @ back)`;
  const bend = `
# ${NOTES.bend}
swirl, lens = ${swirl}, ${lens}
corner = 1 + aspect * aspect
x, y = grid[..., 0] * aspect, grid[..., 1]
squared = (x * x + y * y).clamp(max=corner)
angle = swirl * (1 - squared).clamp(min=0) ** 2
gain = 1 + lens * (squared / corner - ${LENS_REST})
cos, sin = gain * angle.cos(), gain * angle.sin()
grid = torch.stack([(cos * x - sin * y) / aspect, sin * x + cos * y], dim=-1)`;
  return write.pythonProgram([
    `# ${NOTES.input}`,
    write.pythonTensor('input', STAND_IN),
    ...only(flow ?? needsAspect(settings), 'height, width = input.shape[2:]'),
    ...only(keepAspect, `# ${NOTES.aspect}`),
    ...only(needsAspect(settings), 'aspect = width / height'),
    `theta = torch.tensor([[[${thetaRows(settings, 'python').join('], [')}]]], dtype=torch.float32)`,
    `grid = F.affine_grid(theta, input.shape, align_corners=${gridAlignCorners ? 'True' : 'False'})`,
    ...(brush ? [brush] : []),
    ...only(bends(settings), bend),
    ...only(flow ?? bends(settings), ''),
    write.pythonCall(samplingCall(settings)),
    ...write.pythonCheck('output', output, [input]),
  ]);
}

export const warpSnippets = (settings: GridSampleSettings): Snippets => ({
  javascript: javascript(settings),
  cpp: cpp(settings),
  python: python(settings),
});
