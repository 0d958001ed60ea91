#pragma once

#include <kernlet/nn/module.h>

namespace kernlet::nn {

/// All of a state dict that decides whether it fits a module.
using Shapes = OrderedDict<std::string, Shape>;

/// Refuses, with every fault at once, unless `given` can be loaded into a module whose state is `own`. Each of the
/// module's keys that is not missing is then in `given`, after the prefix.
IncompatibleKeys match_keys(const Shapes& own, const Shapes& given, const LoadStateDictOptions& options);

}  // namespace kernlet::nn
