#include "io/flatten.h"

#include "io/python_text.h"

namespace kernlet::pickle {
namespace {

constexpr const char* kSaveStateDict = "save \"model.state_dict()\" instead";

bool is_module(const Value& value) { return value.state != nullptr && value.state->has("_modules"); }

std::string describe(const Value& value) {
  if (storage_of(value)) return "a storage";
  std::string name = value.name();
  if (value.kind == Kind::kBytes || name == "_codecs.encode") return "bytes";
  if (value.kind == Kind::kSet || name == "__builtin__.set" || name == "builtins.set") return "set";
  if (value.kind == Kind::kInteger) return "a very long integer";
  return name.empty() ? "an object" : name;
}

class Flattener {
 public:
  explicit Flattener(std::int64_t file_bytes) : unpacked_limit_(max_unpacked_bytes(file_bytes)) {}

  Flattened run(const Value& root) && {
    visit(root, 0);
    // Beside other tensors, it is enough to name what could not be read.
    require(!result_.arrays.empty() || first_loss_.empty(), "expected tensors, got ", first_loss_);
    return std::move(result_);
  }

 private:
  // NOLINTBEGIN(misc-no-recursion): the depth is limited.
  void visit(const Value& value, std::int64_t depth) {
    require(++entries_ <= kMaxFileEntries, "expected at most ", kMaxFileEntries,
            " entries, got more; save long lists as tensors");
    if (const std::optional<std::string> printed = text_of(value)) return add_text(*printed);
    if (std::optional<Array> array = array_of(value)) {
      return array->unreadable != nullptr ? lose(array->unreadable, depth) : add_array(std::move(*array));
    }
    if (is_module(value))
      return lose(text("a whole pickled module, ", in_quotes(value.name()), "; ", kSaveStateDict), depth);
    if (visit_container(value, depth)) return;
    if (depth == 0)
      refuse("expected tensors, got a pickled class or object, ", in_quotes(describe(value)), "; ", kSaveStateDict);
    add_text(text("<skipped: ", describe(value), ">"));
  }

  /// False if `value` is none.
  bool visit_container(const Value& value, std::int64_t depth) {
    const std::string name = value.kind == Kind::kObject ? value.name() : "";
    const bool is_dict = name == "collections.OrderedDict" || name == "collections.defaultdict";
    if (name == "collections.OrderedDict" && !value.arguments->items.empty()) {
      // Python 2 gave it a list of pairs.
      const Value& pairs = (*value.arguments)[0];
      for (std::size_t at = 0; at < pairs.items.size(); ++at) visit_item(&pairs[at][0], at, pairs[at][1], depth);
      return true;
    }
    const Value& container = name == "torch.Size" ? (*value.arguments)[0] : value;
    // An object has items if its class derives from dict or list.
    const bool has_items =
        container.kind == Kind::kObject
            ? is_dict || !container.items.empty()
            : container.kind == Kind::kDict || container.kind == Kind::kList || container.kind == Kind::kTuple;
    if (!has_items) return false;
    const auto& items = container.items;
    const std::size_t step = container.has_keys ? 2 : 1;
    for (std::size_t at = 0; at < items.size(); at += step) {
      visit_item(container.has_keys ? items[at] : nullptr, at / step, *items[at + step - 1], depth);
    }
    return true;
  }

  /// A list's item has no `key`. One that is neither a number nor a string is replaced by the item's position.
  void visit_item(const Value* key, std::size_t position, const Value& value, std::int64_t depth) {
    require(depth < kMaxFileNesting, "expected nesting at most ", kMaxFileNesting,
            " deep, got more, or a container that holds itself");
    const std::size_t outer = key_.size();
    if (depth > 0) key_ += '.';
    key_ += key == nullptr ? text(position) : text_of(*key).value_or(text("#", position));
    spend_text(key_.size());
    visit(value, depth + 1);
    key_.resize(outer);
  }
  // NOLINTEND(misc-no-recursion)

  void spend_text(std::size_t bytes) {
    text_bytes_ += static_cast<std::int64_t>(bytes);
    require(text_bytes_ <= kMaxFileTextBytes, "expected at most ", kMaxFileTextBytes,
            " bytes of keys and metadata, got more");
  }

  void require_new(bool is_new) const {
    if (!is_new) refuse("two entries have the dotted key ", in_quotes(key_), "; rename one before saving");
  }

  void add_text(const std::string& value) {
    spend_text(value.size());
    require_new(!result_.checkpoint.metadata.contains(key_));
    result_.checkpoint.metadata.insert(key_, value);
  }

  void add_array(Array array) {
    // A tensor's strides, or many views of one storage, can ask for far more than the file holds.
    unpacked_ += checked_numel(array.view.shape, kUInt8) * stored_size(array.view.type);
    if (unpacked_ > unpacked_limit_) {
      refuse("expected the tensors to unpack to at most ", unpacked_limit_, " bytes, got more at ", in_quotes(key_),
             "; save expanded or shared tensors with clone()");
    }
    require_new(!result_.checkpoint.tensors.contains(key_));
    result_.checkpoint.tensors.insert(key_, {});
    result_.arrays.push_back(std::move(array));
  }

  /// Skips something that has weights in it.
  void lose(const std::string& what, std::int64_t depth) {
    if (first_loss_.empty()) first_loss_ = depth == 0 ? what : text("under ", in_quotes(key_), " ", what);
    add_text(text("<skipped: ", what, ">"));
  }

  Flattened result_;
  std::string key_;
  std::string first_loss_;
  std::int64_t entries_ = 0;
  std::int64_t text_bytes_ = 0;
  std::int64_t unpacked_ = 0;
  std::int64_t unpacked_limit_;
};

}  // namespace

Flattened flatten(const Value& root, std::int64_t file_bytes) { return Flattener(file_bytes).run(root); }

}  // namespace kernlet::pickle
