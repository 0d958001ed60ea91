#include "reply.h"

#include "host.h"

namespace kernlet::js {
namespace {

int hand_over(const Tensor& tensor) {
  const auto* share = new Tensor(tensor);
  return host_adopt(share, share->data_ptr(), static_cast<int>(share->dtype()), share->sizes().data(),
                    share->sizes().size());
}

}  // namespace

Reply::Reply(Kind kind, double number) : id_(host_make(static_cast<int>(kind), number)) {}

Reply::Reply(std::string_view text) : id_(host_text(text.data(), text.size())) {}

Reply::Reply(const Tensor& tensor) : id_(tensor.defined() ? hand_over(tensor) : Reply(Kind::kNull).id_) {}

void Reply::set(std::string_view literal, Reply member) const {
  host_set(id_, host_literal(literal.data(), literal.size()), member.id_);
}

void Reply::set(std::size_t index, Reply item) const { host_set(id_, Reply(Kind::kNumber, index).id_, item.id_); }

void Reply::send() const { host_reply(id_); }

}  // namespace kernlet::js
