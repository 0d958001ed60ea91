"""The fuzzer's seeds: tiny models that run, and have most of the operators and attributes between them."""

import numpy as np
import onnx.parser
from cases import answer_of, session_of

# For each: its opset, its constants, and its nodes from x to y.
SEEDS = {
    "convolutions": (
        22,
        "float[2,1,1,2] w = {1,2,3,4}, float[2] b = {1,2}, int64[8] p = {0,0,1,0,0,0,1,2}",
        """a = Pad<mode="reflect">(x, p)
        c = Conv<group=2, strides=[1,2], pads=[0,1,0,0], dilations=[1,1], kernel_shape=[1,2]>(a, w, b)
        n = BatchNormalization<epsilon=0.1>(c, b, b, b, b)  r = Relu(n)
        y = ConvTranspose<group=2, strides=[2,2], output_padding=[1,0], auto_pad="SAME_LOWER">(r, w, b)""",
    ),
    "pools": (
        22,
        "",
        """m, i = MaxPool<kernel_shape=[2,2], strides=[2,2], ceil_mode=1, storage_order=0>(x)
        u = MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(m, i)
        a = AveragePool<kernel_shape=[2,1], pads=[1,0,0,0], dilations=[2,1], count_include_pad=1>(u)
        g = GlobalMaxPool(a)  h = GlobalAveragePool(a)  y = Concat<axis=1>(g, h, g)""",
    ),
    "norms": (
        21,
        "float[2] b = {1,2}, float[1] s = {2}",
        """i = InstanceNormalization(x, b, b)  g = GroupNormalization<num_groups=1>(i, b, b)
        l, m, d = LayerNormalization<axis=2>(g, s)  p = LpNormalization<p=1, axis=1>(l)
        o = Softmax<axis=1>(p)  y = PRelu(o, s)""",
    ),
    "resize": (
        22,
        "float[4] r = {0,0.1,0.9,1.2}, int64[2] n = {3,6}, float[4] s = {1,1,0.6,2}",
        """a = Resize<mode="cubic", antialias=1, exclude_outside=1>(x, "", s)
        b = Resize<axes=[2,3], keep_aspect_ratio_policy="not_larger", nearest_mode="ceil">(a, "", "", n)
        y = Resize<mode="linear", axes=[2,3], coordinate_transformation_mode="tf_crop_and_resize">(b, r, "", n)""",
    ),
    "sampling": (
        20,
        "float[1,2,3] t = {1,0,0,0,1,0}, int64[4] n = {1,2,2,16}",
        """m = ReduceMean<keepdims=0>(x)  u = Mul(t, m)  g = AffineGrid<align_corners=1>(u, n)
        s = GridSample<mode="cubic", padding_mode="border">(x, g)
        d = SpaceToDepth<blocksize=2>(s)  y = DepthToSpace<blocksize=2, mode="CRD">(d)""",
    ),
    "shapes": (
        22,
        "int64[1] o = {1}, int64[1] m = {-1}, int64[2] r = {0,-1}, int64[2] t = {2,1}",
        """a = Reshape(x, r)  b = Tile(a, t)  c = Slice(b, m, o, o, m)  d, e = Split<num_outputs=2>(c)
        f = Unsqueeze(d, o)  g = Transpose<perm=[2,1,0]>(f)  h = Squeeze(g, o)  i = Gather<axis=1>(h, m)
        s = Shape<start=2>(x)  z = ConstantOfShape<value=float[1]{2}>(s)  j = Flatten<axis=0>(z)
        k = Expand(i, o)  y = Gemm<alpha=2.0>(k, j)""",
    ),
    "indices": (
        22,
        "int64[1] k = {2}, int64 z = {0}, int64 o = {1}",
        """v, i = TopK<axis=-1>(x, k)  g = GatherElements<axis=3>(x, i)  n = Size(x)  r = Range(z, n, o)
        a = ArgMax<axis=1, select_last_index=1>(g)  s = ReduceSum(r)  m = Mod<fmod=0>(a, s)  d = Div(m, o)
        c = Constant<value_int=3>()  p = Pow(d, c)  l = Less(p, o)  f = Cast<to=1>(p)  y = Where(l, f, v)""",
    ),
    "old": (
        9,
        "float[4] s = {1,1,2,2}",
        """a = Upsample<mode="linear">(x, s)  b = Pad<pads=[0,0,1,1,0,0,-1,0], value=1.0>(a)
        c = Slice<starts=[1], ends=[5], axes=[3]>(b)  d = Clip<min=0.0, max=6.0>(c)  e, m = Dropout(d)
        f = MatMul(e, s)  g = LogSoftmax(f)  h = ReduceL2<axes=[1]>(g)  i = Selu(h)  y = Max(i, g, f)""",
    ),
}


def write_seeds(folder):
    folder.mkdir(exist_ok=True)
    for name, (opset, constants, nodes) in SEEDS.items():
        model = onnx.parser.parse_model(
            f'<ir_version: 10, opset_import: ["" : {opset}]>'
            f" g (float[1,2,H,4] x) => (float[] y) <{constants}> {{ {nodes} }}"
        )
        answer_of(session_of(model.SerializeToString()), {"x": np.ones((1, 2, 2, 4), np.float32)})
        (folder / name).write_bytes(model.SerializeToString())
