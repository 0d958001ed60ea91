// Writes ONNX models, node by node. Their inputs are named x0, x1 and so on.
import proto from 'onnx-proto';

import type { Attributes, GraphBuilder, Values } from '../functions/case.ts';

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
const { FLOAT, UINT8, INT64, BOOL } = TensorProto.DataType;
const ELEMENT_TYPES = { float32: FLOAT, uint8: UINT8, int64: INT64, bool: BOOL };

export class Graph implements GraphBuilder {
  node: proto.onnx.INodeProto[] = [];
  initializer: proto.onnx.ITensorProto[] = [];

  constant(data: Values['data'], dims: number[] = []): string {
    const name = `constant${this.initializer.length}`;
    const dataType = data instanceof Float32Array ? FLOAT : data instanceof Uint8Array ? UINT8 : INT64;
    this.initializer.push({ name, dims, dataType, rawData: new Uint8Array(data.buffer) });
    return name;
  }
  float = (value: number) => this.constant(Float32Array.of(value));
  integers = (values: number[], dims = [values.length]) => this.constant(BigInt64Array.from(values, BigInt), dims);

  apply(op: string, input: string[], attributes: Attributes = {}, outputs = 1): string[] {
    const output = Array.from({ length: outputs }, (_, index) => `value${this.node.length}_${index}`);
    const { FLOAT, INT, INTS, STRING } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === 'string') return { name, type: STRING, s: new TextEncoder().encode(value) };
      if (typeof value !== 'number') return { name, type: INTS, ints: value };
      return Number.isInteger(value) ? { name, type: INT, i: value } : { name, type: FLOAT, f: value };
    });
    this.node.push({ opType: op, domain: op === 'QLinearConcat' ? 'com.microsoft' : '', input, output, attribute });
    return output;
  }
  op = (op: string, input: string[], attributes?: Attributes) => this.apply(op, input, attributes)[0] ?? '';

  /** The outputs' types are left for the runtime to infer. */
  encode(inputs: Omit<Values, 'data'>[], outputs: string[], opset: number): Uint8Array {
    const input = inputs.map(({ dtype, shape }, index) => ({
      name: `x${index}`,
      type: { tensorType: { elemType: ELEMENT_TYPES[dtype], shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
    }));
    const { node, initializer } = this;
    return ModelProto.encode({
      irVersion: 9,
      opsetImport: [{ version: opset }, { domain: 'com.microsoft', version: 1 }],
      graph: { name: 'benchmark', node, initializer, input, output: outputs.map((name) => ({ name })) },
    }).finish();
  }
}
