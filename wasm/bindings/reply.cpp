#include "reply.h"

#include "host.h"

// NOLINTBEGIN(misc-no-recursion): types nest only a few deep.
namespace kernlet::js {
namespace {

Reply list_of(const auto& items);

Reply written(bool value) { return Reply(Kind::kBoolean, value); }
Reply written(std::int64_t value) { return Reply(Kind::kNumber, static_cast<double>(value)); }
Reply written(std::floating_point auto value) { return Reply(Kind::kNumber, value); }
Reply written(const std::optional<std::int64_t>& value) { return value ? written(*value) : Reply(Kind::kNull); }
Reply written(const std::string& value) { return Reply(value); }
Reply written(const Scalar& value) { return written(value.real()); }
Reply written(const Shape& value) { return list_of(value); }
Reply written(const Integers& value) { return value.is_list ? list_of(value.values) : written(value.values[0]); }
template <class Side>
Reply written(const PairOf<Side>& value) {
  return list_of(*value);
}
Reply written(const ConvPadding& value) { return value.rule ? Reply::literal(name_of(*value.rule)) : list_of(*value); }
Reply written(const Choice& value) { return Reply::literal(value.name()); }

Reply list_of(const auto& items) {
  const Reply list(Kind::kList);
  for (std::size_t index = 0; index < items.size(); ++index) list.set(index, written(items[index]));
  return list;
}

Reply written(const Tensor& value, TensorReply reply_of_tensor) {
  std::optional<Reply> reply;
  if (value.defined()) reply_of_tensor(value, reply);
  return reply ? *reply : Reply(Kind::kNull);
}

Reply written(const List& value, TensorReply reply_of_tensor) {
  if (value.is_optional()) return value.size() > 0 ? reply_of(value[0], reply_of_tensor) : Reply(Kind::kNull);
  const Reply list(Kind::kList);
  for (std::size_t index = 0; index < value.size(); ++index) list.set(index, reply_of(value[index], reply_of_tensor));
  return list;
}

Reply written(const Record& value, TensorReply reply_of_tensor) {
  if (&value.type == type_of<Nothing>) return Reply(Kind::kUndefined);
  const Reply record(Kind::kRecord);
  value.for_each_field([&](const Field& field) {
    if (field.slot.type != type_of<Tensor> || field.slot.as<Tensor>().defined())
      record.set(field.name, reply_of(field.slot, reply_of_tensor));
  });
  return record;
}

/// An empty reason stands for running out of memory.
void send_refusal(std::string_view reason) { host_refuse(reason.data(), reason.size()); }

}  // namespace

Reply::Reply(Kind kind, double number) : id_(host_make(static_cast<int>(kind), number)) {}

Reply::Reply(std::string_view text) : id_(host_text(text.data(), text.size())) {}

Reply Reply::literal(std::string_view name) { return Reply(host_literal(name.data(), name.size())); }

Reply Reply::plain(const Tensor& tensor) {
  const Shape& shape = tensor.sizes();
  const int id = host_plain(bytes_of(tensor), static_cast<int>(tensor.dtype()), shape.data(), shape.size());
  if (id < 0) throw std::bad_alloc();
  return Reply(id);
}

Reply Reply::resident(const Tensor& tensor) {
  const auto* share = new Tensor(tensor);
  const Shape& shape = tensor.sizes();
  return Reply(host_adopt(share, bytes_of(tensor), static_cast<int>(tensor.dtype()), shape.data(), shape.size()));
}

Reply Reply::out() { return Reply(host_out()); }

void Reply::set(std::string_view literal, Reply member) const {
  host_set(id_, Reply::literal(literal).id_, member.id_);
}

void Reply::set(std::size_t index, Reply item) const { host_set(id_, Reply(Kind::kNumber, index).id_, item.id_); }

Reply reply_of(Slot slot, TensorReply reply_of_tensor) {
  return visit(slot, [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, Tensor> || std::is_same_v<T, List> || std::is_same_v<T, Record>) {
      return written(value, reply_of_tensor);
    } else if constexpr (std::is_same_v<T, TensorOrScalar>) {
      return value.is_scalar ? written(value.scalar) : written(value.tensor, reply_of_tensor);
    } else if constexpr (std::is_same_v<T, Only>) {
      return Reply(Kind::kUndefined);
    } else {
      return written(value);
    }
  });
}

Reply reply_of(Slot slot) {
  return reply_of(slot, [](const Tensor& tensor, std::optional<Reply>& reply) { reply = Reply::plain(tensor); });
}

void send_result(Callback<std::optional<Reply>&> body) noexcept {
  try {
    std::optional<Reply> reply;
    body(reply);
    if (reply) host_reply(reply->id());
  } catch (const Error& error) {
    send_refusal(error.reason());
  } catch (const std::bad_alloc&) {
    send_refusal({});
  } catch (const std::length_error&) {
    send_refusal({});
  } catch (const std::exception& error) {
    send_refusal(error.what());
  }
}

}  // namespace kernlet::js
// NOLINTEND(misc-no-recursion)
