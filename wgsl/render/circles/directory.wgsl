// An entry for each cell of the finest grid and each chunk has its run's start in the low 16 bits, and its length in
// the high ones.
// Binning writes a chunk's cells and shading reads a cell's chunks, so blocks of a few cells suit both.
fn directory_slot(cell: u32, chunk: u32) -> u32 {
  return ((cell / DIRECTORY_BLOCK) * job.chunks + chunk) * DIRECTORY_BLOCK + cell % DIRECTORY_BLOCK;
}
