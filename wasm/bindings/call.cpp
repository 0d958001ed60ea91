// The one binding: any operator of base/operator.h, found by its name.
#include "call.h"

#include <emscripten/em_macros.h>

#include "catalog.h"
#include "host.h"

namespace kernlet::js {
namespace {

bool is_camel_case_of(std::string_view camel_case, std::string_view name) {
  std::size_t at = 0;
  for (const char given : camel_case) {
    if (at == name.size()) return false;
    const char own = name[at] == '_' ? static_cast<char>(name[++at] - 'a' + 'A') : name[at];
    if (own != given) return false;
    ++at;
  }
  return at == name.size();
}

Reply call_whole(const Call& call, bool keeps_results) {
  for (const PlainOperand& input : call.inputs) input.load(input.tensor->sizes());
  const Tensor* out = call.op.signature->out(call.arguments.list());
  const Object result = call.arguments.call();
  if (call.out != nullptr) host_copy_out(call.out->id, 0, static_cast<double>(out->numel()), bytes_of(*out));
  return reply_of(*result, [&](const Tensor& tensor, std::optional<Reply>& reply) {
    if (out != nullptr && Storage::of(tensor) == Storage::of(*out)) {
      reply = Reply::out();
    } else if (keeps_results) {
      reply = Reply::resident(tensor);
    } else {
      require_values(tensor);
      reply = Reply::plain(tensor);
    }
  });
}

Reply call_operator(const AnyOperator& op, bool keeps_results) {
  const Arguments arguments(op);
  Reader reader;
  reader.read(Value::offered(), arguments);

  SmallVector<PlainOperand, 8> inputs;
  const PlainOperand* out = nullptr;
  for (const PlainOperand& operand : reader.plain_operands()) {
    if (operand.tensor == op.signature->out(arguments.list())) {
      out = &operand;
    } else {
      inputs.push_back(operand);
    }
  }
  for (const PlainOperand& input : inputs)
    require(out == nullptr || !host_overlap(out->id, input.id),
            "expected out to have memory of its own, got that of an input");

  const Call call{op, arguments, inputs, out};
  if (!keeps_results && !reader.has_resident_operand()) {
    if (const std::optional<Reply> reply = call_in_parts(call)) return *reply;
  }
  return call_whole(call, keeps_results);
}

}  // namespace

/// Replies with the address of the operator whose name is offered.
extern "C" EMSCRIPTEN_KEEPALIVE void find_operator() {
  answer([] {
    const std::string name = Value::offered().text();
    for (const auto& [family, op] : Registration::all()) {
      if (is_camel_case_of(name, op->name)) return Reply(Kind::kNumber, reinterpret_cast<std::uintptr_t>(op));
    }
    refuse(kLeftOut);
  });
}

/// Its arguments are the members of the offered record. The result's tensors are plain unless it `keeps_results`.
extern "C" EMSCRIPTEN_KEEPALIVE void call_operator(const AnyOperator* op, bool keeps_results) {
  answer([&] { return call_operator(*op, keeps_results); });
}

}  // namespace kernlet::js
