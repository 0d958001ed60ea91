#include "io/pickle.h"

#include <kernlet/io/limits.h>

#include "base/checks.h"
#include "io/file_kind.h"
#include "io/python_text.h"

namespace kernlet::pickle {
namespace {

using namespace std::string_view_literals;

/// Under the names of Python's `pickletools`.
enum class Opcode : std::uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kPop = '0',
  kPopMark = '1',
  kBinBytes = 'B',
  kShortBinBytes = 'C',
  kBinFloat = 'G',
  kBinInt = 'J',
  kBinInt1 = 'K',
  kBinInt2 = 'M',
  kInt = 'I',
  kNone = 'N',
  kBinPersId = 'Q',
  kReduce = 'R',
  kBinString = 'T',
  kShortBinString = 'U',
  kBinUnicode = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kBinGet = 'h',
  kLongBinGet = 'j',
  kObj = 'o',
  kBinPut = 'q',
  kLongBinPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProto = 0x80,
  kNewObj = 0x81,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kNewTrue = 0x88,
  kNewFalse = 0x89,
  kLong1 = 0x8a,
  kLong4 = 0x8b,
  kShortBinUnicode = 0x8c,
  kBinUnicode8 = 0x8d,
  kBinBytes8 = 0x8e,
  kEmptySet = 0x8f,
  kAddItems = 0x90,
  kFrozenSet = 0x91,
  kNewObjEx = 0x92,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
  kByteArray8 = 0x96,
};

/// The stack machine that a pickle is a program for.
class Machine {
 public:
  explicit Machine(std::string_view& rest) : rest_(rest) {}

  Pickle run() && {
    while (result_.root == nullptr) step(static_cast<Opcode>(number(1)));
    return std::move(result_);
  }

 private:
  std::string_view bytes(std::uint64_t count) { return take(rest_, count, "pickle"); }
  std::uint64_t number(std::size_t size) { return little_endian(bytes(size)); }
  /// Bytes that follow their count, which takes `size` bytes.
  std::string_view counted(std::size_t size) { return bytes(number(size)); }
  std::string_view line() {
    const std::string_view text = bytes(std::min(rest_.find('\n'), rest_.size()));
    bytes(1);
    return text;
  }

  /// Called for whatever takes memory.
  void spend() {
    require(++spent_ <= kMaxPickleValues, "expected a pickle of at most ", kMaxPickleValues,
            " values, got more; save long lists as tensors");
  }

  void push(Value* value) {
    spend();
    stack_.push_back(value);
  }
  Value& push(Kind kind, std::string_view content = {}) {
    Value& value = *result_.values.emplace_back(std::make_unique<Value>());
    value.kind = kind;
    value.bytes = content;
    push(&value);
    return value;
  }
  /// Where the last `count` values start.
  std::size_t last(std::size_t count) const {
    require_intact(stack_.size() >= count + (marks_.empty() ? 0 : marks_.back()), "more values on the stack");
    return stack_.size() - count;
  }
  Value& top() const { return *stack_[last(1)]; }
  Value* pop() {
    Value* value = &top();
    stack_.pop_back();
    return value;
  }
  /// Where the values since the last mark start.
  std::size_t pop_mark() {
    require_intact(!marks_.empty(), "a mark");
    const std::size_t start = marks_.back();
    marks_.pop_back();
    return start;
  }
  std::vector<const Value*> pop_from(std::size_t start) {
    std::vector<const Value*> values(stack_.begin() + static_cast<std::ptrdiff_t>(start), stack_.end());
    stack_.resize(start);
    return values;
  }

  void collect(Kind kind, std::size_t start) {
    std::vector<const Value*> items = pop_from(start);
    push(kind).items = std::move(items);
  }

  /// Moves the values from `start` on into the one before them: a container of this kind, or an object.
  void extend(Kind kind, std::size_t start) {
    const std::vector<const Value*> items = pop_from(start);
    Value& target = top();
    const bool has_keys = kind == Kind::kDict;
    require_intact(
        (target.kind == kind || target.kind == Kind::kObject) && (target.items.empty() || target.has_keys == has_keys),
        "a container");
    require_intact(!has_keys || items.size() % 2 == 0, "a value for each key");
    target.has_keys = has_keys;
    for (const Value* item : items) target.items.push_back(item);
  }

  /// Replaces the last value with one of this kind that has it as its origin.
  Value& derive(Kind kind) {
    const Value* origin = pop();
    Value& value = push(kind);
    value.origin = origin;
    return value;
  }
  void global(std::string_view name) {
    require_intact(top().kind == Kind::kString, "a module's name");
    derive(Kind::kGlobal).bytes = name;
  }
  void call() {
    const Value* arguments = pop();
    require_intact(arguments->kind == Kind::kTuple, "a tuple of arguments");
    derive(Kind::kObject).arguments = arguments;
  }

  void push_integer(std::int64_t integer) {
    Value& value = push(Kind::kInteger);
    value.own_bytes = integer;
    value.bytes = {reinterpret_cast<const char*>(&value.own_bytes), sizeof(integer)};
  }
  /// Python 2 wrote integers of more than 32 bits so.
  void push_decimal(std::string_view digits) {
    const bool negative = digits.starts_with('-');
    std::uint64_t magnitude = 0;
    for (const char digit : digits.substr(negative ? 1 : 0)) {
      require_intact(digit >= '0' && digit <= '9', "a digit");
      magnitude = magnitude * 10 + static_cast<unsigned>(digit - '0');
    }
    push_integer(static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude));
  }

  void put(std::uint64_t index) {
    // Python numbers them in order, and only what it has pushed.
    require_intact(index <= static_cast<std::uint64_t>(spent_), "a smaller index into the memo");
    const auto at = static_cast<std::size_t>(index);
    if (at >= memo_.size()) memo_.resize(at + 1);
    memo_[at] = &top();
  }
  void get(std::uint64_t index) {
    require_intact(index < memo_.size() && memo_[static_cast<std::size_t>(index)] != nullptr, "a value in the memo");
    push(memo_[static_cast<std::size_t>(index)]);
  }

  void step(Opcode opcode);

  std::string_view& rest_;
  Pickle result_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::vector<Value*> memo_;
  std::int64_t spent_ = 0;
};

// clang-format off
void Machine::step(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case kProto:           require_intact(number(1) <= 5, "a protocol up to 5"); return;
    case kFrame:           bytes(8); return;
    case kStop:            result_.root = pop(); return;
    case kMark:            spend(); marks_.push_back(stack_.size()); return;
    case kPop:             pop(); return;
    case kPopMark:         stack_.resize(pop_mark()); return;

    case kBinPut:          put(number(1)); return;
    case kLongBinPut:      put(number(4)); return;
    case kMemoize:         put(memo_.size()); return;
    case kBinGet:          get(number(1)); return;
    case kLongBinGet:      get(number(4)); return;

    case kNone:            push(Kind::kNone); return;
    case kNewTrue:         push(Kind::kBool, "\1"sv); return;
    case kNewFalse:        push(Kind::kBool, "\0"sv); return;
    case kInt:             push_decimal(line()); return;
    case kBinInt1:         push_integer(static_cast<std::int64_t>(number(1))); return;
    case kBinInt2:         push_integer(static_cast<std::int64_t>(number(2))); return;
    case kBinInt:          push(Kind::kInteger, bytes(4)); return;
    case kLong1:           push(Kind::kInteger, counted(1)); return;
    case kLong4:           push(Kind::kInteger, counted(4)); return;
    case kBinFloat:        push(Kind::kFloat, bytes(8)); return;

    case kShortBinUnicode: push(Kind::kString, counted(1)); return;
    case kBinUnicode:      push(Kind::kString, counted(4)); return;
    case kBinUnicode8:     push(Kind::kString, counted(8)); return;
    case kShortBinString:  push(Kind::kOldString, counted(1)); return;
    case kBinString:       push(Kind::kOldString, counted(4)); return;
    case kShortBinBytes:   push(Kind::kBytes, counted(1)); return;
    case kBinBytes:        push(Kind::kBytes, counted(4)); return;
    case kBinBytes8:
    case kByteArray8:      push(Kind::kBytes, counted(8)); return;

    case kEmptyTuple:      push(Kind::kTuple); return;
    case kTuple1:          collect(Kind::kTuple, last(1)); return;
    case kTuple2:          collect(Kind::kTuple, last(2)); return;
    case kTuple3:          collect(Kind::kTuple, last(3)); return;
    case kTuple:           collect(Kind::kTuple, pop_mark()); return;
    case kEmptyList:       push(Kind::kList); return;
    case kAppend:          extend(Kind::kList, last(1)); return;
    case kAppends:         extend(Kind::kList, pop_mark()); return;
    case kEmptyDict:       push(Kind::kDict).has_keys = true; return;
    case kSetItem:         extend(Kind::kDict, last(2)); return;
    case kSetItems:        extend(Kind::kDict, pop_mark()); return;
    case kEmptySet:        push(Kind::kSet); return;
    case kAddItems:        extend(Kind::kSet, pop_mark()); return;
    case kFrozenSet:       collect(Kind::kSet, pop_mark()); return;

    case kGlobal:          push(Kind::kString, line()); global(line()); return;
    case kStackGlobal:     global(pop()->string()); return;
    case kBinPersId:       derive(Kind::kPersistent); return;
    case kReduce:
    case kNewObj:          call(); return;
    // Keyword arguments are dropped: nothing that is read has any.
    case kNewObjEx:        pop(); call(); return;
    // An object of a Python 2 class of the old style.
    case kObj:             collect(Kind::kTuple, std::min(pop_mark() + 1, stack_.size())); call(); return;
    case kBuild:           { const Value* state = pop(); top().state = state; return; }
  }
  require_intact(false, "an opcode of protocols 2 to 5");
}
// clang-format on

}  // namespace

void require_intact(bool condition, const char* expected) {
  require(condition, "the file is damaged: expected ", expected, " in its pickle; download or save it again");
}

const Value& Value::operator[](std::size_t index) const {
  require_intact((kind == Kind::kTuple || kind == Kind::kList) && index < items.size(), "a longer tuple");
  return *items[index];
}

std::string_view Value::string() const {
  require_intact(is_string(), "a string");
  return bytes;
}

std::int64_t Value::count() const {
  require_intact(kind == Kind::kInteger && bytes.size() <= 8 && (bytes.empty() || (bytes.back() & 0x80) == 0),
                 "a count");
  return static_cast<std::int64_t>(little_endian(bytes));
}

bool Value::has(std::string_view key) const {
  // Only the first keys, or a long dict that is mentioned many times would take quadratic time.
  constexpr std::size_t kMostItems = 128;
  for (std::size_t at = 0; has_keys && at < std::min(items.size(), kMostItems); at += 2) {
    if (items[at]->is_string(key)) return true;
  }
  return false;
}

std::string Value::name() const {
  constexpr std::size_t kLongest = 100;
  const Value* global = kind == Kind::kObject ? origin : this;
  // The legacy format keeps a module's class with its source: ("module", class, file, source).
  if (global->kind == Kind::kPersistent) global = &(*global->origin)[1];
  if (global->kind != Kind::kGlobal) return {};
  return as_utf8(text(global->origin->bytes.substr(0, kLongest), ".", global->bytes.substr(0, kLongest)));
}

Pickle read(std::string_view& rest) { return Machine(rest).run(); }

}  // namespace kernlet::pickle
