// Where one output element comes from. Each function takes its operator's arguments, and `index`, the element's flat
// position in the result. All positions are flat and row-major. A trace runs the whole operator once, so it refuses
// what the operator refuses, and its `value` is the operator's own.
export * from '../generated/trace.js';
