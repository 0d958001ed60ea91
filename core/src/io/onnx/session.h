#pragma once

#include "graph/inspect.h"
#include "graph/plans.h"
#include "io/onnx/importer.h"

namespace kernlet::onnx {

/// A file that has been checked, as a function of its inputs, with that function's plans.
class Session {
 public:
  Session(Bytes bytes, const ExternalFile& external_file);

  const std::vector<ValueInfo>& inputs() const { return file_.inputs; }
  const std::vector<ValueInfo>& outputs() const { return file_.outputs; }

  /// The results are in the order of `outputs()`.
  Tensors run(const OnnxModel::Tensors& given);
  std::vector<graph::TypedStep> inspect(const OnnxModel::Tensors& given);

 private:
  void check_nodes(Faults& faults);
  /// Puts a weight that is only cast, renamed or transposed in place of its source, so that it is not kept twice.
  void fold_weights();
  void find_last_uses();
  void find_shape_inputs();
  void let_weights_shed();
  /// Plans ahead if every size is fixed, which finds the faults that only shapes show.
  void plan_ahead();

  /// In the order of `inputs()`, once they are known to fit.
  Tensors ordered(const OnnxModel::Tensors& given) const;
  Tensor import_node(std::size_t index, NodeCall& call) const;
  Tensors evaluate(const Tensors& inputs) const;

  File file_;
  std::vector<const OperatorType*> types_;
  /// For each value that is no output, the last node that reads it.
  std::map<std::string_view, std::size_t> last_uses_;
  /// Those whose values decide shapes or options, as a Reshape's second input does. With any, there can be no plan.
  std::set<std::string_view> shape_inputs_;
  graph::Plans plans_;
  std::mutex mutex_;
};

std::shared_ptr<Session> new_session(Bytes bytes, const ExternalData& external_data);

}  // namespace kernlet::onnx
