// Reading files without a library, so that no contestant's page holds another's code.

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The values of a float32 .npy file of version 1. */
export function npyFloats(bytes: Uint8Array): Float32Array<ArrayBuffer> {
  const headerBytes = 10 + new DataView(bytes.buffer, bytes.byteOffset).getUint16(8, true);
  return new Float32Array(new Uint8Array(bytes.subarray(headerBytes)).buffer);
}
