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


def plain(make):
    return lambda path: open(path, 'wb').write(make())


WRITERS = {
    'water.xyz': plain(water_xyz),
    'water.xyz.gz': plain(lambda: gzip.compress(water_xyz(), 1)),
    'water.gro': plain(water_gro),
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

if __name__ == '__main__':
    for name in sys.argv[1:]:
        if name != '--small':
            WRITERS[name](name)
