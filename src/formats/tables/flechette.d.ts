/** flechette's inner modules, which have no types of their own. */
declare module '@uwdata/flechette/src/index.js' {
  export { CompressionType, setCompressionCodec } from '@uwdata/flechette';
}

declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  interface IpcField {
    readonly type: {
      readonly id?: number;
      readonly dictionary?: IpcField['type'];
      readonly children?: readonly IpcField[];
    };
  }
  export interface IpcParts {
    readonly schema?: { readonly fields: readonly IpcField[] };
    readonly dictionaries: readonly { readonly id: number; readonly data: object; readonly body: Uint8Array }[];
    readonly records: readonly object[];
  }
  export function decodeIPC(bytes: ArrayBuffer): IpcParts;
}

declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  import type { ExtractionOptions, Table } from '@uwdata/flechette';
  export function createTable(data: object, options: ExtractionOptions): Table;
}
