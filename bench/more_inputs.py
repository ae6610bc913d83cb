"""Writes the inputs that only hunt.js reads: more_inputs.py NAME...

It passes any other name on to inputs.py. Some writers need their field's library, and import it themselves.
"""
import base64
import gzip
import os
import struct
import sys
import zlib

import numpy as np

import inputs
from inputs import ROWS, SCAN_SIDE, SPACING, WATER_SIDE, as_text, field, json_lines, plain, water

FRAMES = 10


def scan():
    return (1000 * field()).astype('i2')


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
    samples = scan().astype(np.dtype('i2').newbyteorder(order)).tobytes()
    return header.encode() + (gzip.compress(samples, 1) if encoding == 'gzip' else samples)


def water_pqr():
    return atom_rows(lambda i, name, element, residue, x, y, z: f'ATOM {i} {name} SOL {residue} {x} {y} {z} 0.417 1.2\n').encode()


def water_mol2():
    rows = atom_rows(lambda i, name, element, residue, x, y, z: f'{i} {name} {x} {y} {z} {element} {residue} SOL 0.0\n')
    bonds = ''.join(f'{i + 1} {a + 1} {b + 1} 1\n' for i, (a, b) in enumerate(water_bonds()))
    header = f'@<TRIPOS>MOLECULE\nwater\n{3 * WATER_SIDE**3} {2 * WATER_SIDE**3}\nSMALL\nNO_CHARGES\n'
    return f'{header}@<TRIPOS>ATOM\n{rows}@<TRIPOS>BOND\n{bonds}'.encode()


def water_trr():
    def frame(index):
        points = water(index) / 10
        sizes = [0, 0, 36, 0, 0, 0, 0, 4 * points.size, 0, 0]
        header = struct.pack('>3i12s13i2f', 1993, 13, 12, b'GMX_trn_file', *sizes, len(points), index, 0, index, 0)
        return header + (np.eye(3) * SPACING * WATER_SIDE / 10).astype('>f4').tobytes() + points.astype('>f4').tobytes()

    return b''.join(map(frame, range(FRAMES)))


def water_netcdf(path):
    from scipy.io import netcdf_file

    with netcdf_file(path, 'w', version=2) as file:
        file.Conventions = 'AMBER'
        for name, size in ('frame', None), ('atom', 3 * WATER_SIDE**3), ('spatial', 3):
            file.createDimension(name, size)
        file.createVariable('coordinates', 'f', ('frame', 'atom', 'spatial'))[:] = [water(index) for index in range(FRAMES)]


def water_gsd(path):
    import gsd.hoomd

    with gsd.hoomd.open(path, 'w') as file:
        for index in range(FRAMES):
            frame = gsd.hoomd.Frame()
            frame.particles.N = 3 * WATER_SIDE**3
            frame.particles.position = water(index) - SPACING * WATER_SIDE / 2
            frame.configuration.box = [SPACING * WATER_SIDE] * 3 + [0] * 3
            file.append(frame)


def cloud_las(path):
    import laspy

    file = laspy.create(point_format=3)
    file.x, file.y, file.z = 100 * cloud().T
    file.write(path)


def cloud_vtu():
    raw = cloud().tobytes()
    blocks = [zlib.compress(raw[at : at + 2**15], 1) for at in range(0, len(raw), 2**15)]
    sizes = np.array([len(blocks), 2**15, len(raw) % 2**15, *map(len, blocks)], '<u4')
    return (
        b'<VTKFile type="UnstructuredGrid" byte_order="LittleEndian" compressor="vtkZLibDataCompressor"><UnstructuredGrid>'
        b'<Piece NumberOfPoints="%d" NumberOfCells="0"><Points><DataArray type="Float32" NumberOfComponents="3" format="binary">'
        b'%s</DataArray></Points></Piece></UnstructuredGrid></VTKFile>'
    ) % (len(raw) // 12, base64.b64encode(sizes.tobytes()) + base64.b64encode(b''.join(blocks)))


def snapshot(path):
    import h5py

    with h5py.File(path, 'w') as file:
        file.create_group('Header').attrs.update(BoxSize=20.0, NumPart_ThisFile=[0, ROWS // 2, 0, 0, 0, 0])
        file.create_dataset('PartType1/Coordinates', data=cloud() + 10, compression='gzip', shuffle=True)


def sheet(path):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    rows = book.create_sheet()
    for row in [list('xyz'), *cloud()[: ROWS // 50].tolist()]:
        rows.append(row)
    book.save(path)


def scan_nifti(path):
    import nibabel

    nibabel.save(nibabel.Nifti1Image(scan(), np.eye(4)), path)


def scan_tiff(compression):
    def write(path):
        import tifffile

        tifffile.imwrite(path, scan(), compression=compression)

    return write


def scan_dicom(folder):
    import pydicom

    os.mkdir(folder)
    for z, plane in enumerate(scan()):
        file = pydicom.Dataset()
        file.SOPClassUID, file.SOPInstanceUID, file.SeriesInstanceUID = pydicom.uid.CTImageStorage, f'1.2.3.{z}', '1.2.3'
        file.ImagePositionPatient, file.ImageOrientationPatient, file.PixelSpacing = [0, 0, z], [1, 0, 0, 0, 1, 0], [1, 1]
        file.set_pixel_data(plane, 'MONOCHROME2', 16)
        file.save_as(f'{folder}/{z}.dcm', enforce_file_format=True)


def scan_mrc():
    sides = [SCAN_SIDE] * 3
    header = struct.pack('<10i6f3i', *sides, 2, 0, 0, 0, *sides, *sides, 90, 90, 90, 1, 2, 3).ljust(208, b'\0') + b'MAP DD\0\0'
    return header.ljust(1024, b'\0') + field().astype('<f4').tobytes()


def scan_cube():
    values = field()[::2, ::2, ::2]
    axes = ''.join(f'{len(values)} {x} {y} {z}\n' for x, y, z in np.eye(3))
    rows = as_text(dict(zip('abcd', values.reshape(-1, 4).round(5).T)))
    return f'field\n\n1 0 0 0\n{axes}8 0 1 1 1\n'.encode() + rows


WRITERS = {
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
    'water.pqr': plain(water_pqr),
    'water.mol2': plain(water_mol2),
    'water.trr': plain(water_trr),
    'water.nc': water_netcdf,
    'water.gsd': water_gsd,
    'cloud.las': cloud_las,
    'cloud.laz': cloud_las,
    'cloud.vtu': plain(cloud_vtu),
    'cloud.pts': plain(lambda: cloud_as('{count}\n', True, '<')),
    'cloud.npz': lambda path: np.savez_compressed(path, positions=cloud()),
    'snapshot.hdf5': snapshot,
    'sheet.xlsx': sheet,
    'scan.nii.gz': scan_nifti,
    'scan.tif': scan_tiff(None),
    'packed.tif': scan_tiff('zlib'),
    'dicom': scan_dicom,
    'scan.mrc': plain(scan_mrc),
    'scan.cube': plain(scan_cube),
}

for name in sys.argv[1:]:
    (WRITERS.get(name) or inputs.WRITERS[name])(name)
