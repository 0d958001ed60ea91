// PyTorch's type promotion, for the types of results. C++ decides the dtype itself.
import type { DType, FloatType } from './dtype.js';
import type { DTypeOf, TensorLike } from './tensor.js';

/** Either side of an arithmetic function. */
export type Operand = TensorLike | number | bigint | boolean;

/** Each dtype, with those that give way to it. */
interface Below {
  bool: never;
  uint8: 'bool';
  int32: Below['uint8'] | 'uint8';
  int64: Below['int32'] | 'int32';
  float32: Below['int64'] | 'int64';
  float64: Below['float32'] | 'float32';
}

type Wider<A extends DType, B extends DType> = A extends unknown ? (B extends Below[A] ? A : B) : never;

type WithInteger<D extends DType> = D extends 'bool' ? 'int64' : D;

/** float32 in place of an integer type or bool. */
export type Floating<D extends DType> = D extends FloatType ? D : 'float32';

/** int64 in place of an integer type or bool. */
export type Summed<D extends DType> = D extends FloatType ? D : 'int64';

/** A number changes a tensor's dtype only if it is of a higher kind. A whole one counts as an integer. */
type WithScalar<D extends DType, S> = S extends number
  ? number extends S
    ? WithInteger<D> | Floating<D>
    : `${S}` extends `${bigint}`
      ? WithInteger<D>
      : Floating<D>
  : S extends bigint
    ? WithInteger<D>
    : D;

/** The dtype of a result whose operands are `A` and `B`. A 0-d tensor, which types cannot tell, counts as a number. */
export type Promoted<A, B = undefined> = A extends TensorLike
  ? B extends TensorLike
    ? Wider<DTypeOf<A>, DTypeOf<B>>
    : WithScalar<DTypeOf<A>, B>
  : B extends TensorLike
    ? WithScalar<DTypeOf<B>, A>
    : DType;
