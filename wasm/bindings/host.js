// An Emscripten library: each import that host.h declares is the function of that name in wasm/src/host.ts.
// Worker threads have no host, and call none of them.
const reading = 'kind number size member key equals copyElements encode describe unknownOption';
const replying = 'make text literal adopt set reply refuse';
for (const name of `${reading} ${replying}`.split(' ')) {
  addToLibrary({ [`host_${name.replace(/[A-Z]/g, '_$&').toLowerCase()}`]: `=Module.host?.${name} ?? abort` });
}
