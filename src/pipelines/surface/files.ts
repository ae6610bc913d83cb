import { inputError } from '../../core/errors.js';
import { resolveInputs } from '../../formats/inputs.js';
import type { VolumeFile } from '../../formats/volumes/samples.js';
import { readVolumeFile, type VolumeOptions } from '../../formats/volumes/volume.js';

/** NRRD, NIfTI, .npy, or raw samples. `-` is stdin. */
export async function readVolume(path: string, options: VolumeOptions = {}): Promise<VolumeFile> {
  const files = await resolveInputs(path);
  if (files.length > 1) throw inputError(`${path} names ${files.length} files, and a volume is one`);
  return readVolumeFile(files[0], options);
}
