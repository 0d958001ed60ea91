#include "golden/data_file.h"

#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace kernlet::test::golden {
namespace {

using Json = nlohmann::json;

std::string contents_of(const std::string& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

bool is_tensor(const Json& json) { return json.contains("$tensor"); }
bool is_record(const Json& json) { return json.is_object() && !is_tensor(json) && !json.contains("$number"); }

double number_in(const Json& json) {
  if (json.is_boolean()) return json.get<bool>() ? 1 : 0;
  return json.is_object() ? std::stod(json.at("$number").get<std::string>()) : json.get<double>();
}

Tensor as_tensor(double number) { return tensor({number}, {}); }

const AnyOperator& operator_named(const std::string& call) {
  static const auto kByName = [] {
    std::map<std::string, const AnyOperator*> all;
    for (const auto& [family, op] : Registration::all()) all[camel_case(op->name)] = op;
    return all;
  }();
  if (!kByName.contains(call)) throw std::invalid_argument("no operator has this name");
  return *kByName.at(call);
}

/// Turns JSON into arguments by the rules that the package has for JavaScript's values.
class Reader {
 public:
  explicit Reader(std::string bytes) : bytes_(std::move(bytes)) {}

  Arguments arguments(const AnyOperator& op, Json given) const {
    Arguments result(op);
    std::size_t count = result.size();
    if (count > 0 && result[count - 1].type->kind == Type::Kind::kOnly) {
      --count;
      if (Json& options = given.back(); options.contains("only")) {
        read(options.at("only"), result[count]);
        options.erase("only");
      }
    }
    std::size_t index = 0;
    for (const Json& json : given) {
      while (is_record(json) && index < count && result.is_optional(index) &&
             result[index].type->kind != Type::Kind::kRecord) {
        ++index;
      }
      if (index == count) throw std::invalid_argument("too many arguments");
      read(json, result[index++]);
    }
    return result;
  }

  void add_results(const Json& json, const std::string& path, Results& results) const {
    if (json.is_array()) results[path + ".length"] = as_tensor(static_cast<double>(json.size()));
    if (json.is_array() || is_record(json)) {
      for (const auto& part : json.items()) add_results(part.value(), path + "." + part.key(), results);
    } else {
      results[path] = is_tensor(json) ? as<Tensor>(json) : as_tensor(number_in(json));
    }
  }

 private:
  /// Null leaves the default.
  void read(const Json& json, Slot slot) const {
    if (!json.is_null()) visit(slot, [&](auto&& value) { fill(json, value); });
  }

  template <class T>
  T as(const Json& json) const {
    T value{};
    if (!json.is_null()) fill(json, value);
    return value;
  }

  static void fill(const Json& json, bool& value) { value = json.get<bool>(); }
  static void fill(const Json& json, float& value) { value = static_cast<float>(number_in(json)); }
  static void fill(const Json& json, double& value) { value = number_in(json); }
  static void fill(const Json& json, std::string& value) { value = json.get<std::string>(); }
  static void fill(const Json& json, std::int64_t& value) {
    if (!json.is_number_integer()) throw std::invalid_argument(json.dump() + " is not an integer");
    value = json.get<std::int64_t>();
  }
  static void fill(const Json& json, std::optional<std::int64_t>& value) { fill(json, value.emplace()); }
  static void fill(const Json& json, Scalar& value) {
    value = json.is_boolean() ? Scalar(json.get<bool>()) : Scalar::from_number(number_in(json));
  }

  void fill(const Json& json, Tensor& value) const {
    const auto place = as<Shape>(json.at("$tensor"));
    const std::string_view stored = std::string_view(bytes_).substr(place.at(0), place.at(1));
    value = empty(as<Shape>(json.at("shape")), AnyDType(json.at("dtype").get<std::string>()));
    for (std::size_t offset = 0; offset < value.nbytes(); offset += stored.size())
      std::memcpy(bytes_of(value) + offset, stored.data(), stored.size());
  }
  void fill(const Json& json, TensorOrScalar& value) const {
    value = is_tensor(json) ? TensorOrScalar(as<Tensor>(json)) : TensorOrScalar(as<Scalar>(json));
  }
  void fill(const Json& json, Shape& value) const {
    value = {};
    for (const Json& item : json) value.push_back(as<std::int64_t>(item));
  }
  void fill(const Json& json, Integers& value) const {
    value = json.is_array() ? Integers(as<Shape>(json)) : Integers(as<std::int64_t>(json));
  }
  template <class T>
  void fill(const Json& json, PairOf<T>& value) const {
    if (json.is_array() && json.size() != 2) throw std::invalid_argument(json.dump() + " is not a pair");
    for (const int side : {0, 1}) value.values[side] = as<T>(json.is_array() ? json.at(side) : json);
  }
  void fill(const Json& json, ConvPadding& value) const {
    value = json.is_string() ? ConvPadding(OneOf<kSame, kValid>(json.get<std::string>())) : ConvPadding(as<Pair>(json));
  }
  static void fill(const Json& json, Only& value) {
    std::vector<Gradient> gradients;
    for (const Json& name : json) gradients.push_back(AnyGradient(name.get<std::string>()));
    value = Only(gradients);
  }
  static void fill(const Json& json, const Choice& choice) {
    for (std::size_t index = 0; index < choice.type.count; ++index) {
      if (choice.type.name(index) == json.get<std::string>()) return choice.choose(index);
    }
    throw std::invalid_argument("no choice is named " + json.dump());
  }
  void fill(const Json& json, const List& list) const {
    list.resize(list.is_optional() ? 1 : json.size());
    for (std::size_t index = 0; index < list.size(); ++index)
      read(list.is_optional() ? json : json.at(index), list[index]);
  }
  void fill(const Json& json, const Record& record) const {
    const bool is_first_field = !is_record(json) && record.type.info.positional == 1;
    std::size_t used = 0;
    record.for_each_field([&](const Field& field) {
      const std::string key = camel_case(field.name);
      if (is_first_field ? used > 0 : !json.contains(key)) return;
      read(is_first_field ? json : json.at(key), field.slot);
      ++used;
    });
    if (!is_first_field && used != json.size()) throw std::invalid_argument("an unknown option in " + json.dump());
  }

  std::string bytes_;
};

void add_results(Slot slot, const std::string& path, Results& results) {
  visit(slot, [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, Tensor>) {
      results[path] = value;
    } else if constexpr (std::is_arithmetic_v<T>) {
      results[path] = as_tensor(static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, List>) {
      results[path + ".length"] = as_tensor(static_cast<double>(value.size()));
      for (std::size_t index = 0; index < value.size(); ++index)
        add_results(value[index], path + "." + std::to_string(index), results);
    } else if constexpr (std::is_same_v<T, Record>) {
      value.for_each_field(
          [&](const Field& field) { add_results(field.slot, path + "." + camel_case(field.name), results); });
    }
  });
}

}  // namespace

Results results_of(Slot result) {
  Results results;
  add_results(result, "", results);
  return results;
}

std::vector<Case> read_cases(const std::string& stem) {
  const Reader reader(contents_of(stem + ".bin"));
  const Json file = Json::parse(contents_of(stem + ".json"));
  std::vector<Case> cases;
  for (const Json& json : file.at("cases")) {
    if (json.contains("javascriptOnly")) continue;
    const auto call = json.at("call").get<std::string>();
    const std::string title = call + "/" + json.at("name").get<std::string>();
    try {
      const AnyOperator& op = operator_named(call);
      cases.push_back({title, &op, reader.arguments(op, json.at("args")), {}, json.value("tolerance", 0.0)});
      if (!json.contains("refused")) reader.add_results(json.at("result"), "", cases.back().results.emplace());
    } catch (const std::exception& error) {
      throw std::invalid_argument(title + ": " + error.what());
    }
  }
  return cases;
}

std::string camel_case(std::string_view name) {
  std::string result;
  for (std::size_t at = 0; at < name.size(); ++at)
    result += name[at] == '_' ? static_cast<char>(std::toupper(name[++at])) : name[at];
  return result;
}

}  // namespace kernlet::test::golden
