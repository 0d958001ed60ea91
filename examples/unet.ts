import { BatchNorm2d, cat, Conv2d, ConvTranspose2d, Module, ReLU, Sequential, type Tensor } from 'kernlet';

function doubleConv(inputs: number, outputs: number) {
  const conv = (from: number) => [new Conv2d(from, outputs, 3, { padding: 1 }), new BatchNorm2d(outputs), new ReLU()];
  return new Sequential(...conv(inputs), ...conv(outputs));
}

class Up extends Module {
  up;
  conv;

  constructor(outputs: number) {
    super();
    this.up = new ConvTranspose2d(2 * outputs, outputs, 2, { stride: 2 });
    this.conv = doubleConv(2 * outputs, outputs);
  }

  forward(x: Tensor, skip: Tensor) {
    return this.conv.forward(cat([skip, this.up.forward(x)], 1));
  }
}

/** A U-Net (Ronneberger et al., 2015). [N, 3, H, W], with sides that 8 divides, becomes a mask of [N, 1, H, W]. */
export class UNet extends Module {
  down;
  up;
  head;

  constructor(width = 16) {
    super();
    const level = (times: number) => doubleConv(times * width, 2 * times * width);
    this.down = [doubleConv(3, width), level(1), level(2), level(4)] as const;
    this.up = [new Up(4 * width), new Up(2 * width), new Up(width)] as const;
    this.head = new Conv2d(width, 1, 1);
  }

  forward(image: Tensor) {
    const full = this.down[0].forward(image);
    const half = this.down[1].forward(full.maxPool2d(2));
    const quarter = this.down[2].forward(half.maxPool2d(2));
    let x = this.down[3].forward(quarter.maxPool2d(2));
    x = this.up[0].forward(x, quarter);
    x = this.up[1].forward(x, half);
    x = this.up[2].forward(x, full);
    return this.head.forward(x).sigmoid();
  }
}
