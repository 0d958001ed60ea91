#include <kernlet/trace.h>

#include "bind.h"

namespace kernlet::js {

template <>
struct Codec<trace::GridSample::Axis> {
  static val write(const trace::GridSample::Axis& axis) {
    return record(
        {{"coordinate", to_js(axis.coordinate)}, {"pixel", to_js(axis.pixel)}, {"padded", to_js(axis.padded)}});
  }
};

template <>
struct Codec<trace::GridSample::Tap> {
  static val write(const trace::GridSample::Tap& tap) {
    return record({{"position", to_js(tap.position)},
                   {"source", to_js(tap.source)},
                   {"value", to_js(tap.value)},
                   {"weight", to_js(tap.weight)}});
  }
};

template <>
struct Codec<trace::GridSample> {
  static val write(const trace::GridSample& cell) {
    return record({{"axes", to_js(cell.axes)}, {"taps", to_js(cell.taps)}, {"value", to_js(cell.value)}});
  }
};

template <>
struct Codec<trace::ConvTranspose2d::Term> {
  static val write(const trace::ConvTranspose2d::Term& term) {
    return record({{"source", to_js(term.source)},
                   {"weightIndex", to_js(term.weight_index)},
                   {"value", to_js(term.value)},
                   {"weight", to_js(term.weight)}});
  }
};

template <>
struct Codec<trace::ConvTranspose2d> {
  static val write(const trace::ConvTranspose2d& cell) {
    return record({{"terms", to_js(cell.terms)}, {"bias", to_js(cell.bias)}, {"value", to_js(cell.value)}});
  }
};

template <>
struct Codec<trace::AdaptiveMaxPool2d::Window> {
  static val write(const trace::AdaptiveMaxPool2d::Window& window) {
    return record({{"begin", to_js(window.begin)}, {"end", to_js(window.end)}});
  }
};

template <>
struct Codec<trace::AdaptiveMaxPool2d> {
  static val write(const trace::AdaptiveMaxPool2d& cell) {
    return record({{"rows", to_js(cell.rows)},
                   {"columns", to_js(cell.columns)},
                   {"source", to_js(cell.source)},
                   {"value", to_js(cell.value)}});
  }
};

template <>
struct Codec<trace::PoissonNllLoss> {
  static val write(const trace::PoissonNllLoss& cell) {
    return record({{"source", to_js(cell.source)},
                   {"targetSource", to_js(cell.target_source)},
                   {"input", to_js(cell.input)},
                   {"target", to_js(cell.target)},
                   {"rate", to_js(cell.rate)},
                   {"logRate", to_js(cell.log_rate)},
                   {"stirling", to_js(cell.stirling)},
                   {"value", to_js(cell.value)}});
  }
};

template <>
struct Codec<trace::QuantizedConcat> {
  static val write(const trace::QuantizedConcat& cell) {
    return record({{"input", to_js(cell.input)},
                   {"source", to_js(cell.source)},
                   {"code", to_js(cell.code)},
                   {"step", to_js(cell.step)},
                   {"base", to_js(cell.base)},
                   {"real", to_js(cell.real)},
                   {"copied", to_js(cell.copied)},
                   {"scale", to_js(cell.scale)},
                   {"offset", to_js(cell.offset)},
                   {"value", to_js(cell.value)}});
  }
};

EMSCRIPTEN_BINDINGS(trace) {
  bind_function("traceGridSample", &trace::grid_sample);
  bind_function("traceConvTranspose2d", &trace::conv_transpose2d);
  bind_function("traceAdaptiveMaxPool2d", &trace::adaptive_max_pool2d);
  bind_function("tracePoissonNllLoss", &trace::poisson_nll_loss);
  bind_function("traceQuantizedConcat", &trace::quantized_concat);
}

}  // namespace kernlet::js
