/** WebGPU's flag values. Dawn does not define them as globals, and a library should not either. */
export const Usage = {
  MAP_READ: 0x1,
  MAP_WRITE: 0x2,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  UNIFORM: 0x40,
  STORAGE: 0x80,
  QUERY_RESOLVE: 0x200,
} as const;

export const MAP_MODE_READ = 0x1;
export const MAP_MODE_WRITE = 0x2;
export const COMPUTE_STAGE = 0x4;
