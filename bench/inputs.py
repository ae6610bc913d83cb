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
    'rows.jsonl': plain(json_lines),
    'scan.npy': lambda path: np.save(path, (1000 * field()).astype('i2')),
    'labels.npy': lambda path: np.save(path, np.clip(4 * field()[::2, ::2, ::2] + 4, 0, 20).astype('u1')),
    'halo.npy': lambda path: np.save(path, np.random.default_rng(3).standard_t(3, (ROWS, 3)).astype('f4')),
}

for name in sys.argv[1:]:
    if name != '--small':
        WRITERS[name](name)
