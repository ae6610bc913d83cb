// How shade.wgsl finds the circles that may touch a tile. Each way provides:
//   WINDOW_CHUNKS                         the most chunks that one window spans
//   open_window(thread, window) -> u32    how many candidates it has; every thread calls this together
//   candidate_index(window, n) -> u32     the nth nearest of them
// A way may offer circles that miss the tile, so the choice among them changes no pixel.
// #include "render/circles/geometry.wgsl"

// `corner` is the tile's, in the band's pixels. Circles that are neither binned nor marked make one window of no chunks.
struct Window { corner: vec2u, first_chunk: u32, end_chunk: u32 }
