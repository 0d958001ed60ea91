#include "golden/value.h"

#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace kernlet::test::golden {
namespace {

const nlohmann::json* null() {
  static const nlohmann::json kNull;
  return &kNull;
}

std::string contents_of(const std::string& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

}  // namespace

std::string snake_case(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    if (std::isupper(letter) != 0) result += '_';
    result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

struct Value::File {
  nlohmann::json json;
  std::string bytes;
};

Value Value::read(const std::string& stem) {
  const auto file = std::make_shared<File>();
  file->json = nlohmann::json::parse(contents_of(stem + ".json"));
  file->bytes = contents_of(stem + ".bin");
  return {file, &file->json};
}

Value Value::operator[](std::size_t index) const { return {file_, index < json_->size() ? &json_->at(index) : null()}; }
Value Value::at(const std::string& key) const { return {file_, json_->contains(key) ? &json_->at(key) : null()}; }

std::vector<Value> Value::elements() const {
  std::vector<Value> all;
  for (const nlohmann::json& element : *json_) all.push_back({file_, &element});
  return all;
}

std::map<std::string, Value> Value::members() const {
  std::map<std::string, Value> all;
  for (const auto& member : json_->items()) all.emplace(member.key(), Value(file_, &member.value()));
  return all;
}

bool Value::is_null() const { return json_->is_null(); }
bool Value::is_list() const { return json_->is_array(); }
bool Value::is_tensor() const { return json_->contains("$tensor"); }
bool Value::is_record() const { return json_->is_object() && !is_tensor() && !json_->contains("$number"); }

bool Value::convert(bool*) const { return !is_null() && json_->get<bool>(); }
std::int64_t Value::convert(std::int64_t*) const { return json_->get<std::int64_t>(); }
std::string Value::convert(std::string*) const { return json_->get<std::string>(); }

double Value::convert(double*) const {
  if (json_->is_boolean()) return as<bool>() ? 1 : 0;
  return json_->is_object() ? std::stod(at("$number").as<std::string>()) : json_->get<double>();
}

Tensor Value::convert(Tensor*) const {
  if (is_null()) return {};
  const Shape place = at("$tensor").as<Shape>();
  const std::string_view stored = std::string_view(file_->bytes).substr(place.at(0), place.at(1));
  for (const DType dtype : {kFloat32, kFloat64, kInt64, kInt32, kUInt8}) {
    if (name_of(dtype) != at("dtype").as<std::string>()) continue;
    Tensor result = empty(at("shape").as<Shape>(), dtype);
    for (std::size_t offset = 0; offset < result.nbytes(); offset += stored.size()) {
      std::memcpy(static_cast<char*>(result.data_ptr()) + offset, stored.data(), stored.size());
    }
    return result;
  }
  throw std::invalid_argument("no data type is named " + at("dtype").as<std::string>());
}

}  // namespace kernlet::test::golden
