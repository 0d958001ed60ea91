import { convTranspose2d, ConvTranspose2dFuncOptions, init, tensor } from 'kernlet';

export async function firstCall(wanted) {
  const { threads } = await init({ threads: wanted });
  const ones = tensor(new Float32Array(256 * 256).fill(1), [1, 256, 256]);
  const weight = tensor([1, 10, 100], [1, 1, 1, 3]);
  const { data } = convTranspose2d(ones, weight, new ConvTranspose2dFuncOptions().stride([1, 2]));
  return { threads, start: [...data.subarray(0, 5)], length: data.length };
}
