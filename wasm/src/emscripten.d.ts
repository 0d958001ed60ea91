/** The code that Emscripten generates. scripts/build-package.mjs resolves the name. */
declare module 'emscripten:kernlet' {
  const factory: import('./native.js').NativeFactory;
  export default factory;
}
