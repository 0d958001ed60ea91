#include "kernels/gradients.h"

#include "kernels/elementary.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kColumns = DotProducts::kColumns;
/// Without a fused multiply-add, each product needs a register too.
constexpr int kRowsAtOnce = kFusesMultiplyAdd ? 3 : 2;

using Quad = float __attribute__((vector_size(16)));

/// The sum of each of four vectors' lanes.
KERNLET_INLINE Quad sum_lanes(Floats* vectors) {
  transpose_quads(vectors);
  Quad quads[kLanes / 4];
  const Floats sums = (vectors[0] + vectors[1]) + (vectors[2] + vectors[3]);
  __builtin_memcpy(quads, &sums.data, sizeof(quads));
  return kLanes == 4 ? quads[0] : quads[0] + quads[kLanes / 4 - 1];
}

template <int Rows>
bool add_rows(const DotProducts& job, ptrdiff_t first_row) {
  const ptrdiff_t pitch = job.pitch;
  const float* const rows = job.rows + first_row * pitch;
  // Stays 0 while the sums are finite.
  Quad probe{};
  for (ptrdiff_t first = 0; first < job.column_count; first += kColumns) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kColumns, job.column_count - first);
    const float* columns[kColumns];
    Floats sums[Rows][kColumns];
    KERNLET_UNROLL
    for (int c = 0; c < kColumns; ++c) {
      columns[c] = job.columns + (first + lesser<ptrdiff_t>(c, count - 1)) * pitch;
      KERNLET_UNROLL
      for (int r = 0; r < Rows; ++r) sums[r][c] = Floats(0.0F);
    }
    for (ptrdiff_t i = 0, length = job.length; i < length; i += kLanes) {
      Floats values[Rows];
      KERNLET_UNROLL
      for (int r = 0; r < Rows; ++r) values[r] = load(rows + r * pitch + i);
      KERNLET_UNROLL
      for (int c = 0; c < kColumns; ++c) {
        const Floats column = load(columns[c] + i);
        KERNLET_UNROLL
        for (int r = 0; r < Rows; ++r) sums[r][c] = xsimd::fma(values[r], column, sums[r][c]);
      }
    }
    KERNLET_UNROLL
    for (int r = 0; r < Rows; ++r) {
      float* const target = job.sums + (first_row + r) * job.sums_pitch + first;
      const Quad totals = sum_lanes(sums[r]);
      probe += totals * 0.0F;
      if (count == kColumns) {
        // `target` is not aligned for a Quad.
        Quad quad;
        __builtin_memcpy(&quad, target, sizeof(quad));
        quad += totals;
        __builtin_memcpy(target, &quad, sizeof(quad));
      } else {
        target[0] += totals[0];
        if (count > 1) target[1] += totals[1];
        if (count > 2) target[2] += totals[2];
      }
    }
  }
  return probe[0] + probe[1] + probe[2] + probe[3] == 0;
}

bool add_dot_products(const DotProducts& job) {
  bool finite = true;
  ptrdiff_t row = 0;
  for (; row + kRowsAtOnce <= job.row_count; row += kRowsAtOnce) finite &= add_rows<kRowsAtOnce>(job, row);
  for (; row < job.row_count; ++row) finite &= add_rows<1>(job, row);
  return finite;
}

void halve(const HalvedGradientRows& job) {
  const HalvedGradientRows rows = job;
  const ptrdiff_t width = 2 * rows.columns;
  for (ptrdiff_t row = 0; row < rows.rows; ++row) {
    for_each_vector(rows.columns, [&](ptrdiff_t column) {
      const ptrdiff_t corner = 2 * (row * width + column);
      const float* const top = rows.input + corner;
      const FloatsPair upper = deinterleave(load(top), load(top + kLanes));
      const FloatsPair lower = deinterleave(load(top + width), load(top + width + kLanes));
      const Floats cells[] = {upper.first, upper.second, lower.first, lower.second};
      Floats best = cells[0];
      Floats shares[4];
      KERNLET_UNROLL
      for (int i = 1; i < 4; ++i) {
        const Mask wins = (cells[i] > best) | xsimd::isnan(cells[i]);
        best = xsimd::select(wins, cells[i], best);
        shares[i] = ones_where(wins);
      }
      // The last cell to win takes all. Adding 0 makes a gradient of -0 what a sum would.
      shares[0] = load(rows.grad_output + row * rows.columns + column) + Floats(0.0F);
      KERNLET_UNROLL
      for (int i = 3; i > 0; --i) {
        shares[i] &= shares[0];
        shares[0] ^= shares[i];
      }
      KERNLET_UNROLL
      for (int half = 0; half < 2; ++half) {
        float* const target = rows.grad_input + corner + half * width;
        store(target, xsimd::zip_lo(shares[2 * half], shares[2 * half + 1]));
        store(target + kLanes, xsimd::zip_hi(shares[2 * half], shares[2 * half + 1]));
      }
    });
  }
}

/// geometry::PoissonSlopes, for a count that is a multiple of the lanes.
[[gnu::noinline]] void poisson_vectors(const PoissonGradientBlock& block) {
  const auto [inputs, targets, grads, grad_input, grad_target, count, uniform_grad, eps, log_input, full] = block;
  const Floats one(1.0F);
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const Floats x = load(inputs + i);
    const Floats t = load(targets + i);
    const Floats grad = grads != nullptr ? load(grads + i) : Floats(uniform_grad);
    const Floats rate = x + Floats(eps);
    if (grad_input != nullptr) store(grad_input + i, log_input ? grad * exp(x) - grad * t : grad - grad * t / rate);
    if (grad_target == nullptr) continue;
    Floats slope = -grad * (log_input ? x : log(rate));
    if (full) {
      const Floats stirling = log_of_normal(t) + xsimd::fma(t, Floats(0.0F), Floats(0.5F)) / t;
      slope += ((grad * stirling) & ones_where(~(t <= one))) | ones_where(t < Floats(0.0F));
    }
    store(grad_target + i, slope);
  }
}

void poisson(const PoissonGradientBlock& whole) {
  PoissonGradientBlock block = whole;
  const ptrdiff_t rest = whole.count % kLanes;
  const ptrdiff_t done = block.count -= rest;
  poisson_vectors(block);
  if (rest == 0) return;

  float lanes[5][kLanes] = {};
  const auto copy = [rest](float* target, const float* source) {
    __builtin_memcpy(target, source, static_cast<std::size_t>(rest) * sizeof(float));
    return target;
  };
  block.input = copy(lanes[0], whole.input + done);
  block.target = copy(lanes[1], whole.target + done);
  if (whole.grad_output != nullptr) block.grad_output = copy(lanes[2], whole.grad_output + done);
  block.grad_input = lanes[3];
  block.grad_target = lanes[4];
  block.count = kLanes;
  poisson_vectors(block);
  if (whole.grad_input != nullptr) copy(whole.grad_input + done, lanes[3]);
  if (whole.grad_target != nullptr) copy(whole.grad_target + done, lanes[4]);
}

}  // namespace

bool sample_gradient(const SampleGradientBlock& block);

extern const GradientKernels kGradients{
    .add_dot_products = add_dot_products,
    .sample = sample_gradient,
    .halve = halve,
    .poisson = poisson,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
