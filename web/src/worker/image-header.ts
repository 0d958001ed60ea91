/** What the first bytes of an image file say. */
export interface ImageHeader {
  readonly format: string | undefined;
  /** Whether it is a PNG of 16 bits a channel. */
  readonly deep: boolean;
}

const SIGNATURES = { PNG: /^\x89PNG/, JPEG: /^\xff\xd8\xff/, WebP: /^RIFF.{4}WEBP/s };
const PNG_DEPTH_AT = 24;

export async function imageHeaderOf(content: Blob): Promise<ImageHeader> {
  const bytes = new Uint8Array(await content.slice(0, PNG_DEPTH_AT + 1).arrayBuffer());
  const [format] = Object.entries(SIGNATURES).find(([, start]) => start.test(String.fromCharCode(...bytes))) ?? [];
  return { format, deep: format === 'PNG' && bytes[PNG_DEPTH_AT] === 16 };
}
