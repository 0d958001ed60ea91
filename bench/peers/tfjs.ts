// TensorFlow.js on its WebAssembly backend. Its tensors stay in WebAssembly memory, in NHWC.
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

import { harness } from '../pages/harness.ts';
import { type Convolution, geometry, type Loss, outputShape, ROTATION, type Sampling } from '../workloads.ts';
import { makeInputs, sides, type Workload } from '../workloads.ts';
import { fromChannelsLast, MODULES, toChannelsLast, versions } from './common.ts';

type Call = () => tf.Tensor;

/** conv2dTranspose has no groups, so this is a forward convolution over the input spread out with zeros. */
function grouped(workload: Convolution, input: tf.Tensor4D, weight: tf.Tensor4D): Call {
  const { stride, padding, outputPadding, dilation, groups } = geometry(workload);
  const [batch, height, width, channels] = input.shape;
  const flipped = tf.reverse(tf.transpose(weight, [0, 1, 3, 2]), [0, 1]);
  const filters = tf.split<tf.Tensor4D>(flipped, groups, 2);
  const before = dilation * (weight.shape[0] - 1) - padding;
  const border: [number, number] = [before, before + outputPadding - (stride - 1)];
  const none: [number, number] = [0, 0];
  const spread = () => {
    const rows = tf.reshape(input, [batch * height, 1, width, channels]);
    const gapped = tf.pad(rows, [none, [0, stride - 1], none, [0, (stride - 1) * channels]]);
    return tf.reshape<tf.Rank.R4>(gapped, [batch, stride * height, stride * width, channels]);
  };
  return () => {
    const padded = tf.pad(stride > 1 ? spread() : input, [none, border, border, none]);
    if (groups === channels) return tf.depthwiseConv2d(padded, flipped, 1, 'valid', 'NHWC', dilation);
    const parts = tf.split<tf.Tensor4D>(padded, groups, 3);
    const convolve = (filter: tf.Tensor4D, group: number) =>
      tf.conv2d(parts[group] as tf.Tensor4D, filter, 1, 'valid', 'NHWC', dilation);
    return tf.concat(filters.map(convolve), 3);
  };
}

function convolution(workload: Convolution, input: tf.Tensor4D, byInput: tf.Tensor4D, bias?: tf.Tensor): Call {
  const { stride, padding, groups } = geometry(workload);
  const [batch, channels, height, width] = sides(outputShape(workload));
  const weight = tf.transpose(byInput, [1, 2, 3, 0]);
  const dense = () => tf.conv2dTranspose(input, weight, [batch, height, width, channels], stride, padding);
  const convolve = groups > 1 ? grouped(workload, input, weight) : dense;
  return bias ? () => tf.add(convolve(), bias) : convolve;
}

/** There is no sampling from a grid, but the grid's rotation can be given as a matrix in pixels. */
function rotation({ options }: Sampling, input: tf.Tensor4D): Call {
  const [, height, width] = input.shape;
  const [cos, sin, x, y] = [Math.cos(ROTATION), Math.sin(ROTATION), (width - 1) / 2, (height - 1) / 2];
  const [across, down] = [(-sin * width) / height, (sin * height) / width];
  const matrix = tf.tensor2d([[cos, across, x - cos * x - across * y, down, cos, y - down * x - cos * y, 0, 0]]);
  return () => tf.image.transform(input, matrix, options.mode as 'nearest' | 'bilinear', 'constant', 0);
}

function loss({ options }: Loss, input: tf.Tensor, target: tf.Tensor): Call {
  return () => {
    const [rate, logRate] = options.logInput ? [tf.exp(input), input] : [input, tf.log(tf.add(input, 1e-8))];
    let losses = tf.sub(rate, tf.mul(target, logRate));
    if (options.full) {
      const product = tf.mul(tf.add(target, 0.5), tf.log(target));
      const stirling = tf.add(tf.sub(product, target), Math.log(2 * Math.PI) / 2);
      losses = tf.add(losses, tf.where(tf.greater(target, 1), stirling, tf.zerosLike(target)));
    }
    return options.reduction === 'mean' ? tf.mean(losses) : losses;
  };
}

function bind(workload: Workload, tensors: tf.Tensor[]): Call {
  const [input, second, bias] = tensors as [tf.Tensor4D, tf.Tensor4D, tf.Tensor?];
  if (workload.op === 'convTranspose2d') return convolution(workload, input, second, bias);
  if (workload.op === 'gridSample') return rotation(workload, input);
  if (workload.op === 'poissonNllLoss') return loss(workload, input, second);
  // Far faster than tf.max.
  return () => tf.maxPool(input, [input.shape[1], input.shape[2]], 1, 'valid');
}

export default harness<Workload>({
  async start() {
    setWasmPaths(`${MODULES}/@tensorflow/tfjs-backend-wasm/dist/`);
    tf.enableProdMode();
    if (!(await tf.setBackend('wasm'))) throw new Error('The wasm backend did not start.');
    return `TensorFlow.js ${versions['@tensorflow/tfjs-core']}`;
  },
  prepare(workload) {
    // The driver clears all slots together, so scopes end in any order.
    tf.engine().startScope();
    const tensors = makeInputs(workload)
      .map(toChannelsLast)
      .map(({ data, shape }) => tf.tensor(data, shape));
    const call = bind(workload, tensors);
    return {
      run: () => tf.tidy(() => void call()),
      read() {
        const result = tf.tidy(call);
        return [fromChannelsLast(result.dataSync(), result.shape)];
      },
      dispose: () => tf.engine().endScope(),
    };
  },
});
