export interface AdapterInfo {
  readonly name: string;
  /** True for a driver that runs on the CPU: its pixels are a GPU's, its times are not. */
  readonly software: boolean;
  readonly driver: string;
}
