/** flechette's inner modules, which have no types of their own. */
declare module '@uwdata/flechette/src/index.js' {
  export { CompressionType, setCompressionCodec } from '@uwdata/flechette';
}

declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export interface IpcField {
    readonly type: {
      readonly typeId: number;
      readonly id?: number;
      /** A union is dense where this is 1. */
      readonly mode?: number;
      readonly dictionary?: IpcField['type'];
      readonly children?: readonly IpcField[];
    };
  }
  export interface IpcRecord {
    readonly length: number;
    readonly nodes: readonly object[];
    readonly regions: readonly { readonly offset: number; readonly length: number }[];
    readonly variadic: readonly number[];
    readonly compression?: { readonly codec: number };
    readonly body: Uint8Array;
  }
  export interface IpcParts {
    readonly schema?: { readonly version?: number; readonly fields: readonly IpcField[] };
    readonly dictionaries: readonly { readonly id: number; readonly data: IpcRecord; readonly body: Uint8Array }[];
    readonly records: readonly IpcRecord[];
    readonly dictsBeforeRecord?: readonly number[];
  }
  export function decodeIPC(bytes: ArrayBuffer): IpcParts;
}

declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  import type { ExtractionOptions, Table } from '@uwdata/flechette';
  export function createTable(data: object, options: ExtractionOptions): Table;
}
