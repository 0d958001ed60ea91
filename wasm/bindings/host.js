// An Emscripten library: each import that host.h declares is the function of that name in wasm/src/call/host.ts.
// Worker threads have no host, and call none of them.
const reading = 'kind number bigInteger size member key equals encode describe unknownOption';
const copying = 'copyIn copyOut overlap';
const replying = 'make text literal plain adopt out set reply refuse';
for (const name of `${reading} ${copying} ${replying}`.split(' ')) {
  addToLibrary({ [`host_${name.replace(/[A-Z]/g, '_$&').toLowerCase()}`]: `=Module.host?.${name} ?? abort` });
}
