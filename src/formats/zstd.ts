import { inputError } from '../core/errors.js';

type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

let loading: Promise<Unpack> | undefined;

/** Loads Zstandard's reference decoder, for blocks whose size is known. */
export function loadZstd(): Promise<Unpack> {
  return (loading ??= import('zstddec').then(async ({ ZSTDDecoder }) => {
    const decoder = new ZSTDDecoder();
    await decoder.init();
    return (packed, size) => {
      const bytes = size > 0 ? decoder.decode(packed, size) : new Uint8Array(0);
      if (bytes.length !== size) throw inputError('its Zstandard data is damaged');
      return bytes;
    };
  }));
}
