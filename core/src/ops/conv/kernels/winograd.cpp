#include "ops/conv/kernels/winograd.h"

#include "ops/conv/kernels/microkernel.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using Block = WinogradKernels::Block;
constexpr int kTile = WinogradKernels::kTile;
constexpr int kPatch = WinogradKernels::kPatch;
constexpr ptrdiff_t kKC = WinogradKernels::kKC;
constexpr ptrdiff_t kPitch = WinogradKernels::kPitch;

// The polynomials are evaluated at 0, +-kA, +-kB and infinity. The textbook's 1 and 2 would double the rounding errors.
constexpr float kA = 0.625F;
constexpr float kB = 1.5F;
constexpr float kAA = kA * kA;
constexpr float kBB = kB * kB;
// Lagrange's divisors, which are applied to the products.
constexpr float kAt0 = 1 / (kAA * kBB);
constexpr float kAtA = 1 / (2 * kAA * (kAA - kBB));
constexpr float kAtB = 1 / (2 * kBB * (kBB - kAA));

template <float Factor>
KERNLET_INLINE Floats add_scaled(Floats sum, Floats values) {
  return multiply_add(values, constant<Factor>(), sum);
}

/// One line of a patch.
KERNLET_INLINE void transform_input(const float* cells, ptrdiff_t step, float* components, ptrdiff_t component_step) {
  Floats d[kPatch];
  KERNLET_UNROLL
  for (int i = 0; i < kPatch; ++i) d[i] = load(cells + i * step);
  const auto put = [&](int i, Floats values) { store(components + i * component_step, values); };
  put(0, add_scaled<kAA * kBB>(add_scaled<-kAA - kBB>(d[4], d[2]), d[0]));
  const Floats even_a = add_scaled<-kBB>(d[4], d[2]);
  const Floats odd_a = add_scaled<-kBB>(d[3], d[1]) * constant<kA>();
  put(1, even_a + odd_a);
  put(2, even_a - odd_a);
  const Floats even_b = add_scaled<-kAA>(d[4], d[2]);
  const Floats odd_b = add_scaled<-kAA>(d[3], d[1]) * constant<kB>();
  put(3, even_b + odd_b);
  put(4, even_b - odd_b);
  put(5, add_scaled<kAA * kBB>(add_scaled<-kAA - kBB>(d[5], d[3]), d[1]));
}

KERNLET_INLINE void transform_output(const float* products, ptrdiff_t step, Floats* cells) {
  const auto m = [&](int i) { return load(products + i * step); };
  const Floats even_a = (m(1) + m(2)) * constant<kAtA>();
  const Floats odd_a = (m(1) - m(2)) * constant<kAtA * kA>();
  const Floats even_b = (m(3) + m(4)) * constant<kAtB>();
  const Floats odd_b = (m(3) - m(4)) * constant<kAtB * kB>();
  cells[0] = add_scaled<kAt0>(even_a + even_b, m(0));
  cells[1] = odd_a + odd_b;
  cells[2] = add_scaled<kBB>(even_a * constant<kAA>(), even_b);
  cells[3] = add_scaled<kBB>(add_scaled<kAA>(m(5), odd_a), odd_b);
}

void transform_inputs(const Block& given, const WinogradKernels::Inputs& job) {
  const Block block = given;
  const auto [planes, plane, pitch, interleaved, components] = job;
  for (ptrdiff_t cell = 0, end = (kTile * block.rows + 2) * pitch; cell < end; cell += 4) {
    Floats quads[4];
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i)
      quads[i] = load_quads(planes + i * plane + cell, planes + (i + kLanes - 4) * plane + cell);
    transpose_quads(quads);
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) store(interleaved + (cell + i) * kLanes, quads[i]);
  }
  // Down the columns of a row of tiles, and then along each tile's rows.
  float* const lines = interleaved + plane * kLanes;
  const ptrdiff_t width = kTile * block.columns + 2;
  for (ptrdiff_t row = 0; row < block.rows; ++row) {
    const float* const top = interleaved + row * kTile * pitch * kLanes;
    for (ptrdiff_t x = 0; x < width; ++x)
      transform_input(top + x * kLanes, pitch * kLanes, lines + x * kPatch * kLanes, kLanes);
    for (ptrdiff_t i = 0; i < kPatch; ++i) {
      float* const first = components + i * kPatch * block.input_step + row * block.columns * kPitch;
      for (ptrdiff_t tile = 0; tile < block.columns; ++tile)
        transform_input(lines + (tile * kTile * kPatch + i) * kLanes, ptrdiff_t{kPatch} * kLanes, first + tile * kPitch,
                        block.input_step);
    }
  }
}

/// One row of the 6 x 6 components of each kernel.
[[gnu::noinline]] void transform_weights(const float* weights, ptrdiff_t channels, ptrdiff_t nr, int row,
                                         float* components) {
  static constexpr float kPowers[kPatch][3] = {{1, 0, 0},    {1, kA, kAA},  {1, -kA, kAA},
                                               {1, kB, kBB}, {1, -kB, kBB}, {0, 0, 1}};
  const WideFloats powers[] = {WideFloats(kPowers[row][0]), WideFloats(kPowers[row][1]), WideFloats(kPowers[row][2])};
  // From memory, or V8 would build each anew at every use.
  const volatile float* const points = kPowers[0];
  const WideFloats a(points[4]), aa(points[5]), b(points[10]), bb(points[11]);
  const ptrdiff_t step = kKC * nr;
  for (ptrdiff_t lane = 0; lane < nr; lane += kWideLanes) {
    const float* kernel = weights + lane;
    for (float *target = components + lane, *const end = target + channels * nr; target != end;
         target += nr, kernel += 9 * nr) {
      // The next KC block follows this one in memory. Each row's turn fetches a sixth of it, or a little more.
      KERNLET_UNROLL
      for (int i = 0; i < 2; ++i) prefetch(kernel, (9 * channels + lesser(3 * row / 2 + i, 8)) * nr);
      WideFloats g[3];
      KERNLET_UNROLL
      for (int x = 0; x < 3; ++x) {
        const auto tap = [&](int y) { return WideFloats::load_unaligned(kernel + (3 * y + x) * nr); };
        g[x] = multiply_add(tap(2), powers[2], multiply_add(tap(1), powers[1], tap(0) * powers[0]));
      }
      const WideFloats even_a = multiply_add(g[2], aa, g[0]);
      const WideFloats even_b = multiply_add(g[2], bb, g[0]);
      const WideFloats all[] = {g[0], even_a + g[1] * a, even_a - g[1] * a, even_b + g[1] * b, even_b - g[1] * b, g[2]};
      KERNLET_UNROLL
      for (int i = 0; i < kPatch; ++i) all[i].store_unaligned(target + i * step);
    }
  }
}

/// `Tiles` tiles times one NR panel, for as long as that many are left. Returns how many it took.
template <int Tiles, int Vectors>
[[gnu::noinline]] ptrdiff_t multiply_tiles(const float* inputs, const float* weights, ptrdiff_t channels,
                                           float* products, ptrdiff_t count, bool adds) {
  constexpr ptrdiff_t kNR = ptrdiff_t{Vectors} * kWideLanes;
  ptrdiff_t done = 0;
  for (; done + Tiles <= count; done += Tiles, inputs += Tiles * kPitch, products += Tiles * kNR) {
    Accumulators<Tiles, Vectors> accumulators;
    multiply_panel<Tiles, Vectors, kPitch, 1>(inputs, weights, channels, accumulators);
    if (adds) {
      KERNLET_UNROLL
      for (int i = 0; i < Tiles * Vectors; ++i)
        (WideFloats(accumulators[i]) + WideFloats::load_unaligned(products + i * kWideLanes))
            .store_unaligned(products + i * kWideLanes);
    } else {
      KERNLET_UNROLL
      for (int i = 0; i < Tiles * Vectors; ++i) WideFloats(accumulators[i]).store_unaligned(products + i * kWideLanes);
    }
  }
  return done;
}

template <int Vectors>
void multiply_component(const float* inputs, const float* weights, ptrdiff_t channels, float* products, ptrdiff_t count,
                        bool adds) {
  const auto take = [&](auto kernel, ptrdiff_t most) {
    const ptrdiff_t done = kernel(inputs, weights, channels, products, most, adds);
    inputs += done * kPitch;
    products += done * Vectors * kWideLanes;
    count -= done;
  };
  if constexpr (kWideLanes > kLanes) take(multiply_tiles<12, Vectors>, count % 12 == 2 ? count - 8 : count);
  // Two tiles alone have too few accumulators to hide their latency, so eight go as four and four.
  if constexpr (kFusesMultiplyAdd) take(multiply_tiles<6, Vectors>, count % 6 == 2 ? count - 8 : count);
  if (count >= 4) take(multiply_tiles<4, Vectors>, count);
  if (count > 0) take(multiply_tiles<2, Vectors>, count);
}

void multiply(const Block& block, const WinogradKernels::Product& job) {
  const ptrdiff_t tiles = (block.rows * block.columns + 1) / 2 * 2;
  for (int row = 0; row < kPatch; ++row) {
    transform_weights(job.weights, job.channels, block.nr, row, job.scratch);
    for (int column = 0; column < kPatch; ++column) {
      const ptrdiff_t component = row * kPatch + column;
      auto* kernel = multiply_component<2>;
      if constexpr (kWideLanes > kLanes) kernel = block.nr == kWideLanes ? multiply_component<1> : kernel;
      kernel(job.components + component * block.input_step, job.scratch + column * kKC * block.nr, job.channels,
             job.products + component * block.product_step, tiles, job.adds);
    }
  }
}

bool transform_outputs(const Block& given, const WinogradKernels::Outputs& outputs, WinogradKernels::Peaks& peaks) {
  const Block block = given;
  const WinogradKernels::Outputs job = outputs;
  const Floats bias = load(job.bias);
  const Floats low(job.bounds.low), high(job.bounds.high);
  // Any value times 0 is NaN unless it is finite.
  Floats zeros(0.0F);
  Floats product_peaks(0.0F), result_peaks(0.0F);
  const float* products = job.products;
  for (ptrdiff_t top = 0; top < kTile * block.rows; top += kTile) {
    for (ptrdiff_t left = 0; left < kTile * block.columns; left += kTile, products += block.nr) {
      // The components at (kA, kA) and at (-kA, -kA), which take up the low and the high frequencies.
      for (const ptrdiff_t component : {kPatch + 1, 2 * kPatch + 2})
        product_peaks = keep_max(product_peaks, xsimd::abs(load(products + component * block.product_step)));
      float lines[kTile][kPatch][kLanes];
      for (int x = 0; x < kPatch; ++x) {
        Floats cells[kTile];
        transform_output(products + x * block.product_step, kPatch * block.product_step, cells);
        KERNLET_UNROLL
        for (int y = 0; y < kTile; ++y) store(lines[y][x], cells[y]);
      }
      const ptrdiff_t width = lesser<ptrdiff_t>(kTile, job.columns - left);
      for (ptrdiff_t y = 0, height = lesser<ptrdiff_t>(kTile, job.rows - top); y < height; ++y) {
        Floats cells[kTile];
        transform_output(lines[y][0], kLanes, cells);
        zeros = multiply_add((cells[0] + cells[1]) + (cells[2] + cells[3]), Floats(0.0F), zeros);
        result_peaks = keep_max(result_peaks, xsimd::abs(cells[0] + bias));
        KERNLET_UNROLL
        for (Floats& cell : cells) cell = keep_min(keep_max(cell + bias, low), high);
        float* const target = job.output + (top + y) * job.pitch + left;
        if (width == kTile && job.channels == kLanes) [[likely]] {
          transpose_quads(cells);
          KERNLET_UNROLL
          for (int lane = 0; lane < kLanes; ++lane) store_quad(target + lane * job.plane, cells[lane % 4], lane / 4);
          continue;
        }
        KERNLET_UNROLL
        for (int x = 0; x < kTile; ++x) store(lines[y][x], cells[x]);
        for (ptrdiff_t x = 0; x < width; ++x) {
          KERNLET_SCALAR
          for (ptrdiff_t lane = 0; lane < job.channels; ++lane) target[lane * job.plane + x] = lines[y][x][lane];
        }
      }
    }
  }
  peaks.product = xsimd::reduce_max(keep_max(product_peaks, Floats(peaks.product)));
  peaks.result = xsimd::reduce_max(keep_max(result_peaks, Floats(peaks.result)));
  return !has_nan(zeros);
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(WinogradKernels, own::kLanes, own::kWideLanes, own::transform_inputs, own::multiply,
                       own::transform_outputs);
