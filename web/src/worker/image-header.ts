/** What an image file says of itself, where its decoder does not tell. */
export interface ImageHeader {
  readonly format?: 'PNG' | 'JPEG' | 'WebP' | 'animated WebP';
  /** Before any transparency that the header does not mention. Inks count as 4. */
  readonly channels: number;
  readonly depth: 8 | 16;
  readonly pixels?: number;
}

/** By PNG's colour type. A palette, type 3, holds red, green and blue. */
const PNG_CHANNELS = [1, 0, 3, 3, 2, 0, 4];
const JPEG_FRAMES = [0xc0, 0xc1, 0xc2];

function jpegChannels(bytes: DataView): number {
  for (let at = 2; at + 9 < bytes.byteLength; at += 2 + bytes.getUint16(at + 2)) {
    if (JPEG_FRAMES.includes(bytes.getUint8(at + 1))) return bytes.getUint8(at + 9);
  }
  return 3;
}

export function imageHeaderOf(file: ArrayBuffer): ImageHeader {
  const bytes = new DataView(file);
  const start = String.fromCharCode(...new Uint8Array(file.slice(0, 26)));
  if (/^\x89PNG.{22}/s.test(start)) {
    const [depth, channels] = [bytes.getUint8(24) === 16 ? 16 : 8, PNG_CHANNELS[bytes.getUint8(25)] ?? 3] as const;
    return { format: 'PNG', channels, depth, pixels: bytes.getUint32(16) * bytes.getUint32(20) };
  }
  if (start.startsWith('\xff\xd8\xff')) return { format: 'JPEG', channels: jpegChannels(bytes), depth: 8 };
  if (!/^RIFF.{4}WEBP/s.test(start)) return { channels: 3, depth: 8 };
  const animated = start.slice(12, 16) === 'VP8X' && (start.charCodeAt(20) & 2) !== 0;
  return { format: animated ? 'animated WebP' : 'WebP', channels: 3, depth: 8 };
}
