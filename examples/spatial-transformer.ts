import { AdaptiveMaxPool2d, affineGrid, Conv2d, Flatten, Linear, MaxPool2d, Module, ReLU } from 'kernlet';
import { Sequential, type Tensor } from 'kernlet';

/** Scales each channel by a gate that is made from its mean and its maximum (Woo et al., 2018). */
class ChannelAttention extends Module {
  gate;

  constructor(channels: number) {
    super();
    this.gate = new Sequential(
      new Conv2d(channels, channels / 4, 1),
      new ReLU(),
      new Conv2d(channels / 4, channels, 1),
    );
  }

  forward(x: Tensor) {
    const scores = this.gate.forward(x.adaptiveAvgPool2d(1)).add(this.gate.forward(x.adaptiveMaxPool2d(1)));
    return x.mul(scores.sigmoid());
  }
}

/** Warps each picture of [N, 3, H, W] by an affine map that it finds in it (Jaderberg et al., 2015). */
export class SpatialTransformer extends Module {
  features = new Sequential(new Conv2d(3, 8, 5), new MaxPool2d(2), new ReLU(), new Conv2d(8, 16, 3), new ReLU());
  attention = new ChannelAttention(16);
  locate = new Sequential(new AdaptiveMaxPool2d(3), new Flatten(), new Linear(144, 16), new ReLU(), new Linear(16, 6));

  forward(x: Tensor) {
    const theta = this.locate.forward(this.attention.forward(this.features.forward(x))).reshape([-1, 2, 3]);
    return x.gridSample(affineGrid(theta, x.shape));
  }
}
