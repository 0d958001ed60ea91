#pragma once

#include <kernlet/error.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace kernlet {

/// Values by name, in the order in which they were added, as libtorch's class of this name.
template <class Key, class Value>
class OrderedDict {
 public:
  struct Item : std::pair<Key, Value> {
    using std::pair<Key, Value>::pair;
    const Key& key() const { return this->first; }
    Value& value() { return this->second; }
    const Value& value() const { return this->second; }
    Value& operator*() { return value(); }
    const Value& operator*() const { return value(); }
    Value* operator->() { return &value(); }
    const Value* operator->() const { return &value(); }
  };

  OrderedDict() = default;
  OrderedDict(std::initializer_list<Item> items) {
    for (const Item& item : items) insert(item.key(), item.value());
  }

  /// Throws if the key is there already.
  Value& insert(const Key& key, Value value) {
    if (contains(key)) throw Error("insert", "the key \"" + key + "\" is there already");
    items_.emplace_back(key, std::move(value));
    index_.emplace(key, items_.size() - 1);
    return items_.back().value();
  }

  bool contains(const Key& key) const { return index_.contains(key); }
  /// Null if there is no such key.
  const Value* find(const Key& key) const { return contains(key) ? &at(key) : nullptr; }
  Value* find(const Key& key) { return contains(key) ? &at(key) : nullptr; }
  /// These throw if there is no such key.
  const Value& at(const Key& key) const { return items_[index_of(key)].value(); }
  Value& at(const Key& key) { return items_[index_of(key)].value(); }
  const Value& operator[](const Key& key) const { return at(key); }
  Value& operator[](const Key& key) { return at(key); }

  const std::vector<Item>& items() const { return items_; }
  std::vector<Key> keys() const { return collect(&Item::first); }
  std::vector<Value> values() const { return collect(&Item::second); }
  std::size_t size() const { return items_.size(); }
  bool is_empty() const { return items_.empty(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::size_t index_of(const Key& key) const {
    const auto found = index_.find(key);
    if (found == index_.end()) throw Error("at", "there is no key \"" + key + "\"");
    return found->second;
  }

  template <class Part>
  std::vector<Part> collect(Part std::pair<Key, Value>::* part) const {
    std::vector<Part> parts;
    parts.reserve(items_.size());
    for (const Item& item : items_) parts.push_back(item.*part);
    return parts;
  }

  std::vector<Item> items_;
  std::map<Key, std::size_t> index_;
};

}  // namespace kernlet
