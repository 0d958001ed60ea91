#include "kernels/table.h"

#define KERNLET_QUOTE(name) #name
#define KERNLET_NAME_OF(target) KERNLET_QUOTE(target)

namespace kernlet::kernels::KERNLET_TARGET {

extern const ConvolutionKernels kConvolution;
extern const ElementwiseKernels kElementwise;
extern const GradientKernels kGradients;
extern const MaxPoolKernels kMaxPool;
extern const PoissonKernels kPoisson;
extern const RecodeKernels kRecode;
extern const ResampleKernels kResample;
extern const SampleKernels kSample;

const Table kTable{
    .name = KERNLET_NAME_OF(KERNLET_TARGET),
    .convolution = &kConvolution,
    .elementwise = &kElementwise,
    .gradients = &kGradients,
    .max_pool = &kMaxPool,
    .poisson = &kPoisson,
    .recode = &kRecode,
    .resample = &kResample,
    .sample = &kSample,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
