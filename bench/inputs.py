"""Writes the large inputs that only other programs' writers can make: inputs.py [--small] NAME...

It needs NumPy and pyarrow. Every file follows from a seed.
"""
import functools
import gzip
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet

IS_SMALL = '--small' in sys.argv
WATER_SIDE, ROWS, SCAN_SIDE = (16, 10**5, 64) if IS_SMALL else (70, 10**7, 512)
SPACING = 3.1


def as_text(columns, separator=' '):
    out = pa.BufferOutputStream()
    options = pa.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style='none')
    pa.csv.write_csv(pa.table(columns), out, options)
    return out.getvalue().to_pybytes()


def water(frame):
    oxygens = SPACING * np.indices([WATER_SIDE] * 3).reshape(3, -1).T
    oxygens = oxygens + np.random.default_rng(frame).normal(0, 0.1, oxygens.shape)
    return (oxygens[:, None] + [[0, 0, 0], [0.96, 0, 0], [-0.24, 0.93, 0]]).reshape(-1, 3).round(3)


@functools.cache
def water_xyz():
    side = SPACING * WATER_SIDE
    parts = []
    for frame in range(10):
        atoms = water(frame)
        parts.append(f'{len(atoms)}\nLattice="{side:g} 0 0 0 {side:g} 0 0 0 {side:g}"\n'.encode())
        parts.append(as_text({'element': np.resize(['O', 'H', 'H'], len(atoms)), **dict(zip('xyz', atoms.T))}))
    return b''.join(parts)


def water_gro():
    rows = [
        f'{i // 3 % 100000:5}SOL  {("OW", "HW1", "HW2")[i % 3]:>5}{i % 100000:5}{x:8.3f}{y:8.3f}{z:8.3f}\n'
        for i, (x, y, z) in enumerate((water(0) / 10).tolist())
    ]
    return f'water\n{len(rows)}\n{"".join(rows)}{f" {SPACING * WATER_SIDE / 10:g}" * 3}\n'.encode()


@functools.cache
def table():
    random = np.random.default_rng(1)
    return pa.table({
        'when': np.datetime64('2020-01-01', 's') + random.integers(10**8, size=ROWS),
        'x': random.normal(size=ROWS).round(5),
        'y': random.normal(size=ROWS).round(5),
        'name': pa.array(['alpha', 'be ta', 'gam,ma']).take(random.integers(3, size=ROWS)),
    })


def json_lines():
    rows = table().slice(0, ROWS // 10).to_pylist()
    lines = (f'{{"when":"{row["when"].isoformat()}.000","x":{row["x"]},"y":{row["y"]},"name":"{row["name"]}"}}\n' for row in rows)
    return ''.join(lines).encode()


@functools.cache
def field():
    """Noise whose lumps are 16 samples wide."""
    values = np.random.default_rng(2).normal(size=[SCAN_SIDE // 16] * 3).astype('f4')
    places = np.linspace(0, SCAN_SIDE // 16 - 1, SCAN_SIDE)
    weights = np.maximum(0, 1 - abs(places[:, None] - np.arange(SCAN_SIDE // 16))).astype('f4')
    for _ in range(3):
        values = np.tensordot(values, weights, (0, 1))
    return values


def protein_pdb():
    """Thirty frames of sixteen helices of twenty residues, among 24,000 atoms of water, which drift through their cell."""
    backbone = [(' N  ', 1.56, -26.8, -0.92), (' CA ', 2.28, 0, 0), (' C  ', 1.69, 27.2, 1.07), (' O  ', 2.0, 21.5, 2.25)]
    atoms = [
        (name, 'ALA', 30 * helix + i, 15 + 11 * (helix % 4) + radius * np.cos(angle), 15 + 11 * (helix // 4) + radius * np.sin(angle), 16 + 1.5 * i + rise)
        for helix in range(16)
        for i in range(20)
        for name, radius, turn, rise in backbone
        for angle in [np.radians(100 * i + turn)]
    ]
    solvent = water(0).reshape(-1, 3, 3)
    solvent = solvent[(solvent[:, 0] < 20 * SPACING - 1).all(1)].reshape(-1, 3)
    atoms += [((' OW ', ' HW1', ' HW2')[i % 3], 'SOL', 1000 + i // 3, *point) for i, point in enumerate(solvent)]
    side = 20 * SPACING
    points = np.array([atom[3:] for atom in atoms])
    lines = []
    for frame in range(3 if IS_SMALL else 30):
        moved = (points + 0.7 * frame + np.random.default_rng(frame).normal(0, 0.08, points.shape)) % side
        lines += [f'CRYST1{side:9.3f}{side:9.3f}{side:9.3f}  90.00  90.00  90.00 P 1           1', f'MODEL {frame + 1:8}']
        lines += [
            f'ATOM  {i + 1:5} {name} {residue}  {number:4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00'
            for i, ((name, residue, number, *_), (x, y, z)) in enumerate(zip(atoms, moved.tolist()))
        ]
        lines.append('ENDMDL')
    return '\n'.join(lines).encode()


def copper_dump():
    """A million warm atoms of FCC with twenty voids."""
    cells = 12 if IS_SMALL else 63
    random = np.random.default_rng(4)
    basis = np.array([[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])
    atoms = (np.indices([cells] * 3).reshape(3, -1).T[:, None] + basis).reshape(-1, 3)
    for centre in random.uniform(0, cells, (20, 3)):
        atoms = atoms[((atoms - centre) ** 2).sum(1) > (cells / 16) ** 2]
    atoms = (3.615 * atoms + random.normal(0, 0.06, atoms.shape)).round(3)
    bounds = f'0 {3.615 * cells:g}\n' * 3
    header = f'ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(atoms)}\nITEM: BOX BOUNDS pp pp pp\n{bounds}ITEM: ATOMS id x y z\n'
    return header.encode() + as_text({'id': np.arange(1, len(atoms) + 1), **dict(zip('xyz', atoms.T))})


def walks():
    steps = np.random.default_rng(5).normal(size=(ROWS // 1000, 1000)).astype('f4')
    series, times = np.indices(steps.shape, 'i4').reshape(2, -1)
    return pa.table({'series': series, 't': times, 'value': steps.cumsum(1).ravel()})


def atom_rows(form):
    """The water's atoms, each in a form that takes its number, name, element, residue and position."""
    names = ('OW', 'HW1', 'HW2')
    return ''.join(form(i + 1, names[i % 3], names[i % 3][0], i // 3 + 1, *point) for i, point in enumerate(water(0).tolist()))


def water_pdb():
    return atom_rows(lambda i, name, element, residue, x, y, z: f'ATOM  {i % 100000:5} {name:4} SOL  {residue % 10000:4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00          {element:>2}\n').encode()


def water_cif():
    keys = 'group_PDB id type_symbol label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y Cartn_z'.split()
    rows = atom_rows(lambda i, name, element, residue, x, y, z: f'ATOM {i} {element} {name} SOL A {residue} {x} {y} {z}\n')
    return ('data_water\nloop_\n' + ''.join(f'_atom_site.{key}\n' for key in keys) + rows + '#\n').encode()


def water_data():
    box = ''.join(f'0 {SPACING * WATER_SIDE:g} {axis}lo {axis}hi\n' for axis in 'xyz')
    rows = atom_rows(lambda i, name, element, residue, x, y, z: f'{i} {residue} {1 + (element == "H")} 0 {x} {y} {z}\n')
    return f'water\n\n{3 * WATER_SIDE**3} atoms\n2 atom types\n{box}\nAtoms # full\n\n{rows}'.encode()


def water_bonds():
    """The rows of each O-H bond's atoms, counted from 0."""
    return [(3 * molecule, 3 * molecule + hydrogen) for molecule in range(WATER_SIDE**3) for hydrogen in (1, 2)]


def in_lines(values, spelling, each):
    return ''.join(spelling % value + '\n' * (i % each == each - 1) for i, value in enumerate(values)) + '\n'


def water_psf():
    rows = atom_rows(
        lambda i, name, element, residue, x, y, z: f'{i:10} WAT      {residue:<8} TIP3     {name:8} {element}T      '
        f'{-0.834 if element == "O" else 0.417:10.6f} {15.9994 if element == "O" else 1.008:13.4f}           0\n'
    )
    ends = in_lines([row + 1 for bond in water_bonds() for row in bond], '%10d', 8)
    return f'PSF EXT\n\n{1:10} !NTITLE\n* water\n\n{3 * WATER_SIDE**3:10} !NATOM\n{rows}\n{2 * WATER_SIDE**3:10} !NBOND: bonds\n{ends}'.encode()


def water_prmtop():
    count = WATER_SIDE**3
    kinds = {'a': ('20a4', '%-4s', 20), 'i': ('10I8', '%8d', 10), 'e': ('5E16.8', '%16.8E', 5)}
    sections = [
        ('POINTERS', 'i', [3 * count, 2, 2 * count, 0]),
        ('ATOM_NAME', 'a', ['O', 'H1', 'H2'] * count),
        ('CHARGE', 'e', [-15.197, 7.599, 7.599] * count),
        ('ATOMIC_NUMBER', 'i', [8, 1, 1] * count),
        ('MASS', 'e', [16, 1.008, 1.008] * count),
        ('RESIDUE_LABEL', 'a', ['WAT'] * count),
        ('RESIDUE_POINTER', 'i', range(1, 3 * count, 3)),
        ('BONDS_INC_HYDROGEN', 'i', [value for a, b in water_bonds() for value in (3 * a, 3 * b, 1)]),
        ('BONDS_WITHOUT_HYDROGEN', 'i', []),
        ('AMBER_ATOM_TYPE', 'a', ['OW', 'HW', 'HW'] * count),
    ]
    parts = [f'%FLAG {name}\n%FORMAT({kinds[kind][0]})\n{in_lines(values, *kinds[kind][1:])}' for name, kind, values in sections]
    return ('%VERSION  VERSION_STAMP = V0001.000\n' + ''.join(parts)).encode()


def cloud():
    return np.random.default_rng(6).normal(size=(ROWS // 2, 3)).astype('f4')


def cloud_as(header, is_text, order):
    points = cloud()
    body = as_text(dict(zip('xyz', points.T))) if is_text else points.astype(order + 'f4').tobytes()
    return header.format(count=len(points)).encode() + body + b'\n'


PLY = 'ply\nformat %s 1.0\nelement vertex {count}\nproperty float x\nproperty float y\nproperty float z\nend_header\n'
VTK = '# vtk DataFile Version 3.0\ncloud\n%s\nDATASET POLYDATA\nPOINTS {count} float\n'


def scan_nrrd(encoding, order):
    header = f'NRRD0004\ntype: short\ndimension: 3\nsizes: {f"{SCAN_SIDE} " * 3}\nendian: {order}\nencoding: {encoding}\n\n'
    samples = (1000 * field()).astype(np.dtype('i2').newbyteorder(order)).tobytes()
    return header.encode() + (gzip.compress(samples, 1) if encoding == 'gzip' else samples)


def plain(make):
    return lambda path: open(path, 'wb').write(make())


WRITERS = {
    'water.xyz': plain(water_xyz),
    'water.xyz.gz': plain(lambda: gzip.compress(water_xyz(), 1)),
    'water.gro': plain(water_gro),
    'water.pdb': plain(water_pdb),
    'water.cif': plain(water_cif),
    'water.data': plain(water_data),
    'water.psf': plain(water_psf),
    'water.prmtop': plain(water_prmtop),
    'binary.ply': plain(lambda: cloud_as(PLY % 'binary_little_endian', False, '<')),
    'text.ply': plain(lambda: cloud_as(PLY % 'ascii', True, '<')),
    'binary.vtk': plain(lambda: cloud_as(VTK % 'BINARY', False, '>')),
    'text.vtk': plain(lambda: cloud_as(VTK % 'ASCII', True, '>')),
    'rows.json': plain(lambda: b'[' + json_lines().strip().replace(b'\n', b',') + b']'),
    'packed.nrrd': plain(lambda: scan_nrrd('gzip', 'little')),
    'swapped.nrrd': plain(lambda: scan_nrrd('raw', 'big')),
    'scan64.npy': lambda path: np.save(path, field()[: SCAN_SIDE // 4].astype('f8')),
    'mixed.csv': lambda path: pa.csv.write_csv(table(), path),
    'table.arrow': lambda path: pa.feather.write_feather(table(), path, compression='lz4'),
    'zstd.parquet': lambda path: pa.parquet.write_table(table(), path, compression='zstd'),
    'one-group.parquet': lambda path: pa.parquet.write_table(table(), path, row_group_size=ROWS),
    'protein.pdb': plain(protein_pdb),
    'copper.dump': plain(copper_dump),
    'walks.parquet': lambda path: pa.parquet.write_table(walks(), path),
    'rows.jsonl': plain(json_lines),
    'scan.npy': lambda path: np.save(path, (1000 * field()).astype('i2')),
    'labels.npy': lambda path: np.save(path, np.clip(4 * field()[::2, ::2, ::2] + 4, 0, 20).astype('u1')),
    'halo.npy': lambda path: np.save(path, np.random.default_rng(3).standard_t(3, (ROWS, 3)).astype('f4')),
}

for name in sys.argv[1:]:
    if name != '--small':
        WRITERS[name](name)
