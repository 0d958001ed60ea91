"""TensorFlow's eager QuantizedConcat."""

import tensorflow as tf
from contestant import Call, Workload, read_inputs, serve


def start(threads: int) -> str:
    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    return f"TensorFlow {tf.__version__}"


def prepare(workload: Workload, _form: str, files: list[str]) -> tuple[Call, None]:
    arguments = {
        "concat_dim": tf.constant(workload["axis"]),
        "values": [tf.bitcast(array, tf.quint8) for array in read_inputs(workload, files)],
        "input_mins": [tf.constant(bound, tf.float32) for bound in workload["mins"]],
        "input_maxes": [tf.constant(bound, tf.float32) for bound in workload["maxes"]],
    }
    return lambda: tf.raw_ops.QuantizedConcat(**arguments)[:1], None


serve(start, prepare)
