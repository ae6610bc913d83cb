/** Formats that are known and not read. Each is refused by its name, with a way to convert it. */

export interface Refusal {
  readonly name: string;
  readonly head?: RegExp;
  readonly file?: RegExp;
  readonly refusal: string;
}

const withAse = (what: string) => `it is ${what}: convert it with ase convert FILE a.extxyz`;
const withMdAnalysis = (what: string, out: string) =>
  `it is ${what}: convert it with MDAnalysis, as in python -c "import MDAnalysis as m; m.Universe('TOPOLOGY', 'FILE').atoms.write('${out}', frames='all')"`;
const withPandas = (what: string, reader: string) =>
  `it is ${what}: convert it with pandas.${reader}.to_parquet('a.parquet')`;
const withGridData = (what: string) =>
  `it is ${what}: convert it with GridDataFormats, as in python -c "import gridData; gridData.Grid('FILE').export('a.mrc')"`;
const withOgr = (what: string) => `it is ${what}: convert it with ogr2ogr a.geojson FILE`;

const LINE = String.raw`[^\r\n]*\r?\n`;
const REAL = String.raw`[ \t]*[-+]?\d*\.?\d+(?:e[-+]?\d+)?(?![\d.])`;
const CELL = String.raw`(?:(?:${REAL}){3}[ \t]*\r?\n){3}`;
const pattern = (source: string) => new RegExp(source, 'i');

/** These formats are told by their first bytes, before any file is taken for text. */
// prettier-ignore
export const BINARY_REFUSALS: readonly Refusal[] = [
  { name: 'bzip2', head: /^BZh\d1AY&SY/, refusal: 'it is compressed with bzip2: pipe it in, as in bzcat FILE | render --input -' },
  { name: 'xz', head: /^\xfd7zXZ\0/, refusal: 'it is compressed with xz: pipe it in, as in xzcat FILE | render --input -' },
  { name: 'tar', head: /^[^]{257}ustar[\0 ]/, refusal: 'it is a tar archive: unpack it with tar xf FILE' },
  { name: '7z', head: /^(7z\xbc\xaf|Rar!\cZ)/, refusal: 'it is a 7-Zip or RAR archive: unpack it with 7z x FILE' },
  { name: 'lammps-binary', head: /^[^]\xff{7}DUMP/, refusal: "it is a LAMMPS binary dump: convert it with LAMMPS's binary2txt FILE" },
  { name: 'lammps-restart', head: /^LammpS RestartT/, refusal: 'it is a LAMMPS restart: convert it with lmp -restart2data FILE a.data' },
  { name: 'tpr', head: /^\0{3}[^]\0{3}[^]VERSION /, refusal: 'it is a GROMACS run input: convert it with gmx editconf -f FILE -o a.gro' },
  { name: 'edr', file: /\.edr$/i, refusal: 'it is a GROMACS energy file: convert it with gmx energy -f FILE -o a.xvg' },
  { name: 'tng', head: /^[^]{40}GENERAL INFO\0/, refusal: 'it is a TNG trajectory: convert it with gmx trjconv -f FILE -o a.xtc' },
  { name: 'namd', file: /\.(coor|trz|dms)$/i, refusal: withMdAnalysis("NAMD's binary coordinates, a TRZ trajectory or a Desmond structure", 'a.pdb') },
  { name: 'mmtf', file: /\.(mmtf|bcif)$/i, refusal: 'it is MMTF or BinaryCIF: download the entry as mmCIF' },
  { name: 'ase', head: /^- of Ulm/, refusal: withAse('an ASE trajectory') },
  { name: 'e57', head: /^ASTM-E57/, refusal: 'it is an E57 scan: convert it with pdal translate FILE a.laz' },
  { name: 'xls', head: /^\xd0\xcf\cQ\xe0/, refusal: 'it is an old Excel workbook, or one with a password: save it as .xlsx or CSV' },
  { name: 'sqlite', head: /^SQLite format 3/, refusal: "it is an SQLite database or a GeoPackage: export a table with sqlite3 -header -csv FILE 'select * from TABLE'" },
  { name: 'shapefile', head: /^\0\0'\n/, refusal: withOgr('a shapefile') },
  { name: 'fits', head: /^SIMPLE {2}=/, refusal: "it is FITS: convert it with astropy.table.Table.read('FILE').write('a.parquet')" },
  { name: 'root', head: /^root\0/, refusal: "it is a ROOT file: convert a tree with uproot.open('FILE:TREE').arrays(library='pd').to_parquet('a.parquet')" },
  { name: 'matlab', head: /^MATLAB 5/, refusal: 'it is a MAT-file from before version 7.3: save it with -v7.3' },
  { name: 'r', head: /^(RD[XA][23]\n|X\n\0\0\0)/, refusal: 'it is data saved by R: write it with write.csv or arrow::write_parquet' },
  { name: 'pickle', head: /^\x80[\cB-\cE]/, refusal: withPandas('a Python pickle', "read_pickle('FILE')") },
  { name: 'stata', head: /^<stata_dta>/, refusal: withPandas('a Stata file', "read_stata('FILE')") },
  { name: 'spss', head: /^\$FL[23]/, refusal: withPandas('an SPSS file', "read_spss('FILE')") },
  { name: 'picture', head: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-)/, refusal: 'it is a picture or a PDF, and not data: `render diff` compares those' },
  { name: 'pcd', head: /^(#.*\s*)*VERSION +0?\.\d\s+FIELDS /, refusal: 'it is a PCD point cloud: convert it with pdal translate FILE a.laz' },
  { name: 'utf-16', head: /^(\xff\xfe|\xfe\xff|([^\0]\0){8}|(\0[^\0]){8})/, refusal: 'it is UTF-16 text: read it with --encoding utf-16' },
  { name: 'binary', head: /\0/, refusal: 'it is neither text nor a binary format that Flurry reads (see docs/formats.md); for a raw volume, give --dims and --type' },
];

/** These formats have rows of numbers, and would pass for a table with the wrong columns. */
// prettier-ignore
export const TEXT_REFUSALS: readonly Refusal[] = [
  { name: 'lfs', head: /^version https:\/\/git-lfs/, refusal: 'it is a Git LFS pointer, and not the file: fetch that with git lfs pull' },
  { name: 'mesh', head: /^\s*(solid\b[^]*\bfacet normal|C?OFF\s)/, file: /\.(obj|stl|off)$/i, refusal: 'it is a mesh: draw it beside particles with --with, or save its vertices as PLY' },
  { name: 'gmsh', head: /^\$MeshFormat/, refusal: 'it is a Gmsh mesh: convert it with meshio convert FILE a.vtu' },
  { name: 'charmm-crd', head: pattern(String.raw`^(\*${LINE})+\s*\d+( +EXT)? *\r?\n +\d+ +\d+ \S`), refusal: withMdAnalysis("CHARMM's coordinates", 'a.pdb') },
  { name: 'amber-restart', head: pattern(String.raw`^${LINE} *\d+( +[-+.\de]+){0,2} *\r?\n([ \d-]{4}\.\d{7}){3,6}\r?\n`), file: /\.(rst7?|inpcrd|restrt)$/i, refusal: 'it is an AMBER restart in text: convert it with cpptraj -p TOPOLOGY -y FILE -x a.nc' },
  { name: 'amber-text', head: pattern(String.raw`^${LINE}(([ \d-]{4}\.\d{3}){10}\r?\n)+([ \d-]{4}\.\d{3}){1,9}\r?\n`), file: /\.(mdcrd|crdbox|crd|trj)$/i, refusal: 'it is an AMBER trajectory in text: convert it with cpptraj -p TOPOLOGY -y FILE -x a.nc' },
  { name: 'vasp', head: pattern(String.raw`^${LINE}(${REAL}){1,3}[ \t]*\r?\n${CELL}(${LINE}){1,3}[ \t]*(direct|cart|selective)`), file: /(^|[\\/])(POSCAR|CONTCAR|XDATCAR|CHGCAR|OUTCAR|LOCPOT|ELFCAR)[^\\/.]*$|\.(vasp|poscar)$/, refusal: withAse('a VASP file') },
  { name: 'dl-poly', head: pattern(String.raw`^${LINE} *[012] +[0-7]\b${LINE}(timestep${LINE})?(${CELL})?[ \t]*[a-z]\S*( +[-\d.]+)* *\r?\n(${REAL}){3} *\r?\n`), file: /(^|[\\/])(CONFIG|REVCON|HISTORY)[^\\/.]*$/, refusal: withMdAnalysis('a DL_POLY configuration or history', 'a.pdb') },
  { name: 'opendx', head: /^\s*object +\S+ +class +gridpositions/im, refusal: withGridData('an OpenDX grid') },
  { name: 'xplor', head: /!NTITLE[^]*^ZYX\s*$/m, refusal: 'it is an X-PLOR map: save it as MRC with ChimeraX' },
  { name: 'gromacs-topology', head: /^[ \t]*\[ *(moleculetype|atomtypes|defaults|atoms|system|molecules) *\]/im, file: /\.(itp|mdp|ndx)$/i, refusal: 'it is a GROMACS topology or setting, with no positions: give the .gro file' },
  { name: 'gromos', head: /^TITLE *\r?\n[^]*^END *$/m, file: /\.(g96|trc)$/i, refusal: 'it is a GROMOS file: convert it with gmx editconf -f FILE -o a.gro' },
  { name: 'quantum-chemistry', head: /^[ \t]*(PRIMVEC\s*$|ATOMIC_POSITIONS|&control\s*$|%block +positions|lattice_vector |atom(_frac)?( +[-\d.]+){3} +[A-Z]|Entering Gaussian System|%(chk|mem|nproc\w*)=|\$coord\s*$|\[Molden Format]|.*GAMESS (VERSION|execution)|Number of particles *=|!BIOSYM archive)/im, file: /\.(xsf|axsf|gjf|gms|molden|car|cfg)$/i, refusal: withAse("a simulation program's own input or output") },
  { name: 'maestro', file: /\.(mae|cms|cml|cdx|smi)$/i, refusal: 'it is a Maestro, CML or SMILES file: convert it with obabel FILE -O a.sdf' },
  { name: 'matrix-market', head: /^%%MatrixMarket/, refusal: "it is a Matrix Market matrix: save it as AnnData with scanpy.read_10x_mtx(FOLDER).write('a.h5ad')" },
  { name: 'sequence', file: /\.(fa|fasta|fastq|dssp)$/i, refusal: 'it is a sequence, with no positions: give the structure as PDB or mmCIF' },
  { name: 'map-xml', head: /^\s*(<[?!][^>]*>\s*)*<(kml|gpx|osm)\b/i, refusal: withOgr('KML, GPX or OpenStreetMap') },
  { name: 'esri-grid', head: /^\s*ncols\s+\d+\s+nrows\s/i, refusal: 'it is an Esri grid: convert it with gdal_translate -of XYZ FILE a.csv' },
  { name: 'markup', head: /^\s*<(\?xml|!doctype|html|svg)\b/i, refusal: withPandas('XML or a web page, as a failed download often is', "read_html('FILE')[0]") },
];
