// The vote for crowded tiles. The kernel says what a Counter is, since only binning needs them to be atomic.
struct Crowds {
  found: Counter,
  // 1 + the number of the tile in each slot, or 0.
  tiles: array<u32, CROWD_SLOTS>,
  votes: array<Counter>,
}
