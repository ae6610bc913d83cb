// For each cell of the finest grid and each chunk: where its run of entries starts, and << 16 how long it is.
// Binning writes a chunk's cells and shading reads a cell's chunks, so blocks of a few cells suit both.
fn directory_slot(cell: u32, chunk: u32) -> u32 {
  return ((cell / DIRECTORY_BLOCK) * job.chunks + chunk) * DIRECTORY_BLOCK + cell % DIRECTORY_BLOCK;
}
