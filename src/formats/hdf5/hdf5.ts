/** HDF5: AnnData, H5MD, a Gadget or SWIFT snapshot, or any group of equally long datasets. */
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { annDataFrame } from './anndata.js';
import { h5mdFrames } from './h5md.js';
import { plainFrames } from './plain.js';
import { isSnapshot, snapshotFrames } from './snapshot.js';
import { Hdf5Tree } from './tree.js';

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const tree = await Hdf5Tree.open(file);
  if (tree.has('obs') && tree.has('var')) yield annDataFrame(tree, options);
  else if (tree.has('h5md') && tree.has('particles')) yield* h5mdFrames(tree, options);
  else if (isSnapshot(tree)) yield* snapshotFrames(tree, file, options);
  else yield* plainFrames(tree, options);
}
