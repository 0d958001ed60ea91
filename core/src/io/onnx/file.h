#pragma once

#include <kernlet/io/onnx.h>

#include "base/checks.h"
#include "io/python_text.h"

// What an ONNX file holds. Nested graphs are never read, since no supported operator has one.
namespace kernlet::onnx {

using Bytes = std::span<const std::uint8_t>;

struct Attribute {
  /// ONNX's numbers.
  enum class Type : std::uint8_t { kOther, kFloat, kInteger, kText, kTensor, kFloats = 6, kIntegers };

  std::string name;
  Type type = Type::kOther;
  /// One alone is a list of one.
  Shape integers;
  std::vector<float> floats;
  std::string text;
  Tensor tensor;
};

struct Node {
  /// With its domain in front, if that is not the default one.
  std::string op;
  std::string name;
  /// An empty name stands for one that is left out.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<Attribute> attributes;
};

/// What keeps a file from loading, gathered so that one message can give it all.
class Faults {
 public:
  /// `where` names a node or a tensor that has the fault.
  void add(const std::string& fault, std::string_view where);
  bool empty() const { return faults_.empty(); }
  void refuse_any() const;

 private:
  struct Occurrences {
    std::int64_t count;
    std::string first;
  };
  std::map<std::string, Occurrences> faults_;
};

struct File {
  std::int64_t opset = 0;
  std::vector<Node> nodes;
  /// The initializers, and the results of the Constant nodes. One that has a fault is undefined.
  std::map<std::string, Tensor> constants;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
};

/// Gives the whole of an external file, or nothing if there is none of that name.
using ExternalFile = std::function<std::optional<Bytes>(const std::string& name)>;

/// Refuses at once a file that is damaged, of another kind or past a limit.
File parse(Bytes bytes, const ExternalFile& external_file, Faults& faults);

/// The dtype in which tensors of ONNX's `type` are computed. float16 is computed as float32.
std::optional<DType> dtype_of_code(std::int64_t type);

}  // namespace kernlet::onnx
