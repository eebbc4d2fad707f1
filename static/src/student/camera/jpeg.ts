const START_OF_IMAGE = 0xffd8;
const FIRST_APPLICATION_SEGMENT = 0xffe0;
/** The next, Adobe's, bears on how the colours are decoded. */
const LAST_NEEDLESS_SEGMENT = 0xffed;

/** Cuts the colour profile and other notes that browsers put first: a tenth of a small frame. A PNG stays as it is. */
export function withoutMetadata(image: ArrayBuffer): ArrayBuffer {
  const bytes = new DataView(image);
  if (bytes.getUint16(0) !== START_OF_IMAGE) return image;
  let at = 2;
  while (bytes.getUint16(at) >= FIRST_APPLICATION_SEGMENT && bytes.getUint16(at) <= LAST_NEEDLESS_SEGMENT) {
    at += 2 + bytes.getUint16(at + 2);
  }
  bytes.setUint16(at - 2, START_OF_IMAGE);
  return image.slice(at - 2);
}
