// The engine's exp, log and tanh stand in for the C library's, whose tables would add 7 kB to the download. The float32
// kernels have vector functions of their own.
#include <emscripten/em_js.h>

// clang-format off
EM_JS(double, engine_exp, (double x), { return Math.exp(x); })
EM_JS(double, engine_log, (double x), { return Math.log(x); })
EM_JS(double, engine_tanh, (double x), { return Math.tanh(x); })
// clang-format on

extern "C" {

double exp(double x) { return engine_exp(x); }
double log(double x) { return engine_log(x); }
double tanh(double x) { return engine_tanh(x); }
float expf(float x) { return static_cast<float>(engine_exp(x)); }
float logf(float x) { return static_cast<float>(engine_log(x)); }
}
