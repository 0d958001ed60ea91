#include <kernlet/trace.h>

#include "bind.h"

namespace kernlet::js {

template <>
struct Codec<trace::GridSample::Axis> {
  static Reply write(const trace::GridSample::Axis& axis) {
    return record({{"coordinate", axis.coordinate}, {"pixel", axis.pixel}, {"padded", axis.padded}});
  }
};

template <>
struct Codec<trace::GridSample::Tap> {
  static Reply write(const trace::GridSample::Tap& tap) {
    return record({{"position", tap.position}, {"source", tap.source}, {"value", tap.value}, {"weight", tap.weight}});
  }
};

template <>
struct Codec<trace::GridSample> {
  static Reply write(const trace::GridSample& cell) {
    return record({{"axes", cell.axes}, {"taps", cell.taps}, {"value", cell.value}});
  }
};

template <>
struct Codec<trace::ConvTranspose2d::Term> {
  static Reply write(const trace::ConvTranspose2d::Term& term) {
    return record(
        {{"source", term.source}, {"weightIndex", term.weight_index}, {"value", term.value}, {"weight", term.weight}});
  }
};

template <>
struct Codec<trace::ConvTranspose2d> {
  static Reply write(const trace::ConvTranspose2d& cell) {
    return record({{"terms", cell.terms}, {"bias", cell.bias}, {"value", cell.value}});
  }
};

template <>
struct Codec<trace::AdaptiveMaxPool2d::Window> {
  static Reply write(const trace::AdaptiveMaxPool2d::Window& window) {
    return record({{"begin", window.begin}, {"end", window.end}});
  }
};

template <>
struct Codec<trace::AdaptiveMaxPool2d> {
  static Reply write(const trace::AdaptiveMaxPool2d& cell) {
    return record({{"rows", cell.rows}, {"columns", cell.columns}, {"source", cell.source}, {"value", cell.value}});
  }
};

template <>
struct Codec<trace::PoissonNllLoss> {
  static Reply write(const trace::PoissonNllLoss& cell) {
    return record({{"source", cell.source},
                   {"targetSource", cell.target_source},
                   {"input", cell.input},
                   {"target", cell.target},
                   {"rate", cell.rate},
                   {"logRate", cell.log_rate},
                   {"stirling", cell.stirling},
                   {"value", cell.value}});
  }
};

template <>
struct Codec<trace::QuantizedConcat> {
  static Reply write(const trace::QuantizedConcat& cell) {
    return record({{"input", cell.input},
                   {"source", cell.source},
                   {"code", cell.code},
                   {"step", cell.step},
                   {"base", cell.base},
                   {"real", cell.real},
                   {"copied", cell.copied},
                   {"scale", cell.scale},
                   {"offset", cell.offset},
                   {"value", cell.value}});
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
