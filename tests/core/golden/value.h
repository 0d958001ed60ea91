#pragma once

#include <kernlet/kernlet.h>

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace kernlet::test::golden {

/// "padding_mode" for "paddingMode".
std::string snake_case(std::string_view name);

/// A value in a data file. It converts to the C++ type that a call wants, as the package does from JavaScript.
class Value {
 public:
  /// Reads <stem>.json and <stem>.bin.
  static Value read(const std::string& stem);

  /// A missing element or key is null.
  Value operator[](std::size_t index) const;
  Value at(const std::string& key) const;
  std::vector<Value> elements() const;
  std::map<std::string, Value> members() const;

  bool is_null() const;
  bool is_list() const;
  bool is_tensor() const;
  /// An object that is not a tensor or a number.
  bool is_record() const;

  /// A number, text, choice, tensor, pair, or a list or optional of them.
  template <class T>
  T as() const {
    return convert(static_cast<T*>(nullptr));
  }

  /// Fills an options struct through its `fields()`, leaving out the key `except`. Null gives the defaults.
  template <class Options>
  Options options(const std::string& except = "") const {
    Options result;
    std::map<std::string, Value> unread;
    for (const auto& [key, value] : members()) unread.emplace(snake_case(key), value);
    unread.erase(except);
    Options::fields([&]<class T>(const char* name, T Options::* member, const auto&...) {
      if (const auto given = unread.extract(name)) result.*member = given.mapped().template as<T>();
    });
    if (!unread.empty()) throw std::invalid_argument("no option is named " + unread.begin()->first);
    return result;
  }

 private:
  struct File;
  Value(std::shared_ptr<const File> file, const nlohmann::json* json) : file_(std::move(file)), json_(json) {}

  bool convert(bool*) const;
  std::int64_t convert(std::int64_t*) const;
  double convert(double*) const;
  float convert(float*) const { return static_cast<float>(as<double>()); }
  std::string convert(std::string*) const;
  Tensor convert(Tensor*) const;
  template <class T>
  std::optional<T> convert(std::optional<T>*) const {
    return is_null() ? std::nullopt : std::optional<T>(as<T>());
  }
  template <class T>
  PairOf<T> convert(PairOf<T>*) const {
    return is_list() ? PairOf<T>((*this)[0].as<T>(), (*this)[1].as<T>()) : PairOf<T>(as<T>(), as<T>());
  }
  template <class T>
  std::vector<T> convert(std::vector<T>*) const {
    std::vector<T> list;
    for (const Value& element : elements()) list.push_back(element.as<T>());
    return list;
  }
  template <auto... Choices>
  OneOf<Choices...> convert(OneOf<Choices...>*) const {
    for (const auto choice : OneOf<Choices...>::kChoices) {
      if (name_of(choice) == as<std::string>()) return choice;
    }
    throw std::invalid_argument("no choice is named " + as<std::string>());
  }

  std::shared_ptr<const File> file_;
  const nlohmann::json* json_;
};

}  // namespace kernlet::test::golden
