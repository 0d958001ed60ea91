import { BatchNorm2d, Conv2d, Identity, Linear, Module, Sequential, type Tensor } from 'kernlet';

const conv = (inputs: number, outputs: number, side: number, stride = 1) =>
  new Conv2d(inputs, outputs, side, { stride, padding: (side - 1) / 2, bias: false });

class BasicBlock extends Module {
  conv1;
  bn1;
  conv2;
  bn2;
  downsample;

  constructor(inputs: number, outputs: number, stride: number) {
    super();
    this.conv1 = conv(inputs, outputs, 3, stride);
    this.bn1 = new BatchNorm2d(outputs);
    this.conv2 = conv(outputs, outputs, 3);
    this.bn2 = new BatchNorm2d(outputs);
    this.downsample =
      stride > 1 ? new Sequential(conv(inputs, outputs, 1, stride), new BatchNorm2d(outputs)) : new Identity();
  }

  forward(x: Tensor) {
    const y = this.bn1.forward(this.conv1.forward(x)).relu();
    return this.bn2.forward(this.conv2.forward(y)).add(this.downsample.forward(x)).relu();
  }
}

const stage = (inputs: number, outputs: number, stride: number) =>
  new Sequential(new BasicBlock(inputs, outputs, stride), new BasicBlock(outputs, outputs, 1));

/** ResNet-18 (He et al., 2016), under torchvision's keys. [N, 3, H, W] becomes [N, classes]. */
export class ResNet18 extends Module {
  conv1;
  bn1;
  layer1;
  layer2;
  layer3;
  layer4;
  fc;

  constructor(classes = 1000, width = 64) {
    super();
    this.conv1 = conv(3, width, 7, 2);
    this.bn1 = new BatchNorm2d(width);
    this.layer1 = stage(width, width, 1);
    this.layer2 = stage(width, 2 * width, 2);
    this.layer3 = stage(2 * width, 4 * width, 2);
    this.layer4 = stage(4 * width, 8 * width, 2);
    this.fc = new Linear(8 * width, classes);
  }

  forward(x: Tensor) {
    x = this.bn1.forward(this.conv1.forward(x)).relu().maxPool2d({ kernelSize: 3, stride: 2, padding: 1 });
    for (const layer of [this.layer1, this.layer2, this.layer3, this.layer4]) x = layer.forward(x);
    return this.fc.forward(x.adaptiveAvgPool2d(1).flatten(1));
  }
}
