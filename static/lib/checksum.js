// Non-cryptographic hashes. The browser's own digests are unavailable on a classroom's plain HTTP.

/** 32-bit FNV-1a, as eight hex digits. @param {Uint8Array} bytes */
export function computeChecksum(bytes) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** The length, and a checksum from each end. @param {Uint8Array} bytes */
export const computeFingerprint = (bytes) =>
  bytes.length.toString(16) + computeChecksum(bytes) + computeChecksum(bytes.toReversed());
