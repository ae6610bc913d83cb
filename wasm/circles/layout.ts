// Where the circle kernels keep things in their memory. A vector holds one channel of a quad, which is 2×2 pixels.

export const TILE = 32;
export const QUADS_ACROSS = 16;
/** A quad has its gathered red, green and blue, and its transmittance. */
export const QUAD_BYTES = 64;
/** A tile has its quads, then for each row a bit for every quad that is open, then a bit for every such row. */
export const OPEN_QUADS = QUAD_BYTES * QUADS_ACROSS * QUADS_ACROSS;
export const OPEN_ROWS = OPEN_QUADS + 2 * QUADS_ACROSS;
export const TILE_BYTES = OPEN_QUADS + 64;

/** A listed quad has its samples' squared distances from a circle's centre, their offsets, and its own address. */
export const LISTED_X = 16;
export const LISTED_Y = 32;
export const LISTED_QUAD = 48;
export const LISTED_BYTES = 64;

export const PROFILE_SIZE = 1024;
export const MOST_CIRCLES = 2048;

/**
 * The lights are LIGHT_VALUES of src/render/lighting.ts: four strengths, the key's direction, the halfway one, and the
 * glint.
 */
export const LIGHTS: usize = 1024;
/** Snow's profile is pairs of falloff and green, after a pair of zeros for samples outside the flake. */
export const SNOW_OUTSIDE: usize = LIGHTS + 56;
export const SNOW_PROFILE: usize = SNOW_OUTSIDE + 8;
/** The quads of one tile that one circle covers. */
export const LIST: usize = SNOW_PROFILE + 8 * PROFILE_SIZE;
export const CIRCLES: usize = LIST + LISTED_BYTES * QUADS_ACROSS * QUADS_ACROSS;
/** Where each column of quads is sampled. What follows it depends on the band's size. */
export const COLUMNS: usize = CIRCLES + 32 * MOST_CIRCLES;
