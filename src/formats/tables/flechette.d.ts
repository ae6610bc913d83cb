/** flechette's inner modules, which have no types of their own. */
declare module '@uwdata/flechette/src/index.js' {
  export { CompressionType, setCompressionCodec } from '@uwdata/flechette';
}

declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export function decodeIPC(bytes: ArrayBuffer): object;
}

declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  import type { ExtractionOptions, Table } from '@uwdata/flechette';
  export function createTable(data: object, options: ExtractionOptions): Table;
}
