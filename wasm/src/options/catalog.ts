// The operators and their types, as wasm/bindings/catalog.cpp describes them.

/** A `kernlet::Type::Kind`. */
type Kind =
  | 'boolean'
  | 'integer'
  | 'float'
  | 'number'
  | 'text'
  | 'scalar'
  | 'tensor'
  | 'operand'
  | 'shape'
  | 'integers'
  | 'pair'
  | 'optionalPair'
  | 'numberPair'
  | 'padding'
  | 'only'
  | 'choice'
  | 'optional'
  | 'list'
  | 'record'
  | 'any';

export interface FieldInfo {
  /** In snake_case. */
  name: string;
  help: string;
  type: TypeInfo;
  default: boolean | number | string | (number | null)[] | null;
}

export interface TypeInfo {
  kind: Kind;
  choices?: string[];
  /** Of a list or an optional. */
  item?: TypeInfo;
  /** The rest are a record's, as in `kernlet::StructInfo`. */
  fields?: FieldInfo[];
  name?: string;
  alias?: string;
  positional?: number;
  required?: number;
}

export interface OperatorInfo {
  name: string;
  family: string;
  parameters: string;
  types: TypeInfo[];
  result: TypeInfo;
  /** A `kernlet::Gives`. */
  gives: number;
}
