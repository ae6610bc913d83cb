/** The longer patterns by which the registry tells formats. Each is tested on a file's first bytes, as Latin-1. */

/** HDF5's signature, which may follow a user's block of 512, 1,024 or 2,048 bytes. */
export const HDF5_HEAD = /^([^]{512}|[^]{1024}|[^]{2048})?\x89HDF\r\n/;

/** The length of the first record, 84, in 4 or 8 bytes of either order, and then CORD or VELD. */
export const DCD_HEAD = /^(T\0{3}(\0{4})?|(\0{4})?\0{3}T)(CORD|VELD)/;

/** A VTKFile tag, after any declarations and comments. */
export const VTK_XML_HEAD = /^\s*(<[?!][^>]*>\s*)*<VTKFile\b/i;

/** NIfTI-1's mark at byte 344, or NIfTI-2's at byte 4. */
export const NIFTI_HEAD = /^([^]{344}n[+i]1|[^]{4}n[+i]2)\0/;

/** A zero among the first bytes, which shows that the file is binary, and MAP at byte 208. */
export const MRC_HEAD = /^(?=[^]{0,15}\0)[^]{208}MAP[ \0]/;

/** Text that starts with KEY =, and has the keys DimSize and ElementDataFile. */
export const METAIMAGE_HEAD = /^(?=\s*\w+ *=)(?=[^\0]*\bDimSize *=)[^\0]*\bElementDataFile *=/i;

/** An object, a list of objects or of lists, or a list of numbers with another list on the next line. */
export const JSON_HEAD = /^\s*((\[\s*)?\{\s*"|\[\s*\[|\[[ \t]*-?\d.*\]\s*[\r\n]\s*\[)/;

/** Three lines of titles, and then a line of counts with V2000 or V3000. */
export const SDF_HEAD = /^(.*\r?\n){3}[ \d]{6}.*V[23]000/;

/** An atom's line that ends with a position, a charge, a radius and perhaps an element. */
export const PQR_HEAD = /^(ATOM|HETATM).{10,40}?( *[- ]\d+\.\d+){3} +-?\d\.\d{3,} +\d\.\d{3,}( +[A-Z]{1,2})? *\r?$/im;

/** A HEADER or CRYST1 line, or an atom's line with a position in the standard's columns. */
export const PDB_HEAD = /^(HEADER {4}|CRYST1 |(ATOM {2}|HETATM).{24}([ \d-]{4}\.\d{3}){3})/im;

/** The heading of a data block, and later a name that starts with _. */
export const MMCIF_HEAD = /^[ \t]*data_\S*[ \t]*$[^]*^[ \t]*_\w/im;

/** A title, a count, and an atom's line: its residue's number, two names, its own number and a position. */
export const GRO_HEAD = /^.*(\r\n?|\n) *\d+ *(\r\n?|\n)[ \d]{4}\d *\S.{0,9}[ \d]{4}\d( *-?\d+\.\d+){3}/;

/** ITEM:, after any comments. */
export const LAMMPS_DUMP_HEAD = /^\s*(#.*[\r\n]\s*)*ITEM:/i;

/** A count, and then a row of seven numbers, of which the last is a radius with decimals. */
export const PAR_HEAD = /^\s*\d+\s*[\r\n][ \t]*([-.\d]+[ \t]+){6}[.\d]+\.\d+\s*[\r\n]/;

/**
 * A count with any title, perhaps a box of six numbers, and then atom 1 with a name, a position, a type and bonds.
 * The lookahead rules out a table whose first row is a number, a name and a position.
 */
export const TINKER_HEAD =
  /^\s*0*[1-9]\d*(?=\s)(?![ \t]+\S+([ \t]+-?\d*\.\d+){3}).*\r?\n([ \t]*[\d.]+([ \t]+[\d.]+){5}\s*\n)?[ \t]*1[ \t]+[a-z]\S*([ \t]+-?\d*\.\d+){3}[ \t]+\d+[ \t\d]*\r?\n/i;
