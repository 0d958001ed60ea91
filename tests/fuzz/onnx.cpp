// The ONNX importer: loads a file, and runs and inspects whatever it accepts on small inputs.
#include <algorithm>
#include <random>

#include "harness.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace kernlet::fuzz {
namespace {

void load_and_run(std::span<const std::uint8_t> file) {
  const OnnxModel model = load_onnx(file, {{"data", file}});
  // A free size takes each of these.
  for (const std::int64_t size : {2, 5}) {
    OnnxModel::Tensors inputs;
    for (const onnx::ValueInfo& input : model.inputs()) {
      Shape shape;
      for (const onnx::Dimension& dim : input.shape.value_or(std::vector<onnx::Dimension>(4)))
        shape.push_back(dim.size.value_or(size));
      inputs.insert(input.name, ones(shape, input.dtype));
    }
    // ASan checks the copy.
    for (const auto& [name, output] : model.run(inputs)) output.clone();
    if (size == 2) model.inspect(inputs);
  }
}

/// One field of a protobuf message, with its value as the file has it.
struct Field {
  std::uint64_t key;
  std::string value;

  bool is_integer() const { return key % 8 == 0; }
  bool has_length() const { return key % 8 == 2; }
};

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value > 127; value >>= 7) bytes += static_cast<char>(value | 128);
  return bytes + static_cast<char>(value);
}

std::uint64_t take_varint(std::string_view& rest) {
  std::uint64_t value = 0;
  for (int shift = 0, byte = 128; byte > 127 && shift < 64 && !rest.empty(); shift += 7, rest.remove_prefix(1)) {
    byte = static_cast<std::uint8_t>(rest[0]);
    value |= static_cast<std::uint64_t>(byte & 127) << shift;
  }
  return value;
}

/// Empty if it does not look like a message.
std::vector<Field> fields_of(std::string_view rest) {
  std::vector<Field> fields;
  while (!rest.empty()) {
    Field& field = fields.emplace_back(Field{take_varint(rest), {}});
    if (field.is_integer()) {
      field.value = varint(take_varint(rest));
      continue;
    }
    const std::uint64_t length = field.has_length() ? take_varint(rest) : 4;
    if (length > rest.size() || (!field.has_length() && field.key % 8 != 5)) return {};
    field.value = rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return fields;
}

/// Changes one field at any depth, and mends the lengths round it. Plain mutations seldom get past the parser.
std::string mutated(std::string message, std::minstd_rand& random) {
  constexpr std::int64_t kIntegers[] = {0,  1,  2,  3,       4,         6,         7,         9,         11,       13,
                                        -1, -2, -5, 1 << 16, INT32_MAX, 1LL << 32, 1LL << 62, INT64_MAX, INT64_MIN};
  const auto integer = [&] { return varint(static_cast<std::uint64_t>(kIntegers[random() % std::size(kIntegers)])); };
  std::vector<Field> fields = fields_of(message);
  if (fields.empty()) {
    const std::size_t size = message.size();
    message.resize(size + 8);
    message.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(message.data()), size, size + 8));
    return random() % 4 == 0 ? integer() : message;
  }
  // Of two, the longer, so that the graph is picked more often than what lies beside it.
  const auto any = [&] { return fields.begin() + static_cast<std::ptrdiff_t>(random() % fields.size()); };
  const auto field = std::ranges::max(any(), any(), {}, [](auto place) { return place->value.size(); });
  if (const auto choice = random() % 24; choice == 0) {
    fields.erase(field);
  } else if (choice == 1) {
    fields.push_back(Field(*field));
  } else {
    field->value = field->is_integer() ? integer() : mutated(field->value, random);
  }
  message.clear();
  for (Field& own : fields) {
    if (!own.is_integer() && !own.has_length()) own.value.resize(4);
    message += varint(own.key) + (own.has_length() ? varint(own.value.size()) : "") + own.value;
  }
  return message;
}

}  // namespace
}  // namespace kernlet::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string file = kernlet::fuzz::mutated({reinterpret_cast<const char*>(data), size}, random);
  size = std::min(file.size(), max_size);
  std::copy_n(file.begin(), size, data);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kernlet::fuzz::run_guarded([&] { kernlet::fuzz::load_and_run({data, size}); });
  return 0;
}
