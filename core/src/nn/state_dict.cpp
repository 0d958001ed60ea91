#include "nn/state_dict.h"

#include "base/checks.h"

namespace kernlet::nn {
namespace {

std::string quoted(std::string_view key) { return text("\"", key, "\""); }

/// Adds a line such as `missing (2): "a", "b"`.
void add_faults(std::string& message, const char* kind, const std::vector<std::string>& faults, bool needs_quotes) {
  constexpr std::size_t kMostListed = 20;
  if (faults.empty()) return;
  message += text("\n  ", kind, " (", faults.size(), "): ");
  for (std::size_t index = 0; index < std::min(faults.size(), kMostListed); ++index)
    message += text(index > 0 ? ", " : "", needs_quotes ? quoted(faults[index]) : faults[index]);
  if (faults.size() > kMostListed) message += ", ...";
}

/// The prefix under which `given` has most of the module's keys, and how many it has there.
std::pair<std::string, std::size_t> best_prefix(const Shapes& own, const Shapes& given) {
  std::map<std::string, std::size_t> counts;
  std::pair<std::string, std::size_t> best;
  for (const auto& [key, shape] : given) {
    for (std::size_t start = 0; start < key.size(); start = std::min(key.find('.', start), key.size()) + 1) {
      const Shape* wanted = own.find(key.substr(start));
      if (wanted == nullptr || *wanted != shape) continue;
      const std::size_t count = ++counts[key.substr(0, start)];
      if (count > best.second) best = {key.substr(0, start), count};
    }
  }
  return best;
}

}  // namespace

IncompatibleKeys match_keys(const Shapes& own, const Shapes& given, const LoadStateDictOptions& options) {
  const std::string& prefix = options.prefix();
  IncompatibleKeys result;
  std::vector<std::string> misshapen;
  for (const auto& [key, shape] : own) {
    const Shape* found = given.find(prefix + key);
    if (found == nullptr) {
      result.missing_keys.push_back(key);
    } else if (*found != shape && !(shape.empty() && *found == Shape{1})) {  // Before 0.4, PyTorch had no 0-d tensors.
      misshapen.push_back(text(quoted(key), " is ", *found, " for the module's ", shape));
    }
  }
  for (const auto& [key, shape] : given) {
    // A batch norm counts its batches only for training.
    if (key.starts_with(prefix) && !own.contains(key.substr(prefix.size())) && !key.ends_with("num_batches_tracked"))
      result.unexpected_keys.push_back(key);
  }

  const std::size_t found = own.size() - result.missing_keys.size();
  const bool is_whole = result.missing_keys.empty() && result.unexpected_keys.empty();
  // To load nothing at all is a mistake even where some keys may be left out.
  if (misshapen.empty() && (is_whole || (!options.strict() && (found > 0 || own.is_empty())))) return result;
  std::string message = "the tensors do not fit the module, which is unchanged";
  if (!options.strict() && found == 0) message += "; even a load that is not strict must find a key";
  if (const auto [better, count] = best_prefix(own, given); count > found)
    message += text("; with the prefix ", quoted(better), ", ", count, " of its ", own.size(), " keys would be found");
  add_faults(message, "missing", result.missing_keys, true);
  add_faults(message, "unexpected", result.unexpected_keys, true);
  add_faults(message, "of another shape", misshapen, false);
  refuse(message);
}

}  // namespace kernlet::nn
