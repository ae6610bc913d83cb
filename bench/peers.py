"""Times Python packages on the work of one line of `render bench`, and prints {package: milliseconds}.

A package that is not installed, or that finds no CUDA device, is left out.
"""
import json
import statistics
import sys
import time


def once(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def on_gpu(work, synchronize, runs):
    """The median of five repeats after a warm-up, each of `runs` runs and one wait."""

    def batch():
        for _ in range(runs):
            work()
        synchronize()

    batch()
    return statistics.median(once(batch) for _ in range(5)) / runs


def scatter_plot():
    def plot():
        import matplotlib

        matplotlib.use("agg")
        import matplotlib.pyplot as plt
        import numpy as np

        points = np.load("points.npy")
        points = points[: len(points) // 10]
        figure = plt.figure(figsize=(16, 16), dpi=128)
        figure.add_axes((0, 0, 1, 1)).scatter(points[:, 0], points[:, 1], s=0.4, alpha=0.1, linewidths=0)
        figure.savefig("matplotlib.png")

    return {"matplotlib, on a tenth of the points": once(plot)}


def warm(work):
    """With its imports, threads and compiled code ready, which a fresh process would wait for."""
    work()
    return statistics.median(once(work) for _ in range(3))


def read_table():
    from pyarrow import csv, feather, json, parquet

    large = {
        "process-mixed-csv": (csv.read_csv, "mixed.csv"),
        "process-arrow": (feather.read_table, "table.arrow"),
        "process-zstd": (parquet.read_table, "zstd.parquet"),
        "process-jsonl": (json.read_json, "rows.jsonl"),
    }
    if LINE in large:
        read, path = large[LINE]
        return read(path)
    if LINE == "process-parquet":
        return parquet.read_table("points.parquet")
    if LINE == "process-aggregate":
        return parquet.read_table("points.parquet", columns=["x", "y"])
    if LINE == "process-csv":
        return csv.read_csv("points.csv")
    # The frames' headers have other numbers of cells, and are skipped.
    columns = csv.ReadOptions(column_names=["id", "type", "x", "y", "z"], skip_rows=9)
    return csv.read_csv("atoms.dump", columns, csv.ParseOptions(delimiter=" ", invalid_row_handler=lambda row: "skip"))


def pyarrow_read():
    return {"pyarrow, reading only": warm(read_table)}


def zlib_inflate():
    import zlib

    return {"zlib, inflating only": once(lambda: zlib.decompress(open("water.xyz.gz", "rb").read(), 31))}


def datashader_plot():
    import datashader

    def plot():
        table = read_table().to_pandas(strings_to_categorical=True)
        reduction = datashader.count_cat("cluster") if "cluster" in table else datashader.count()
        counts = datashader.Canvas(2048, 2048).points(table, "x", "y", reduction)
        datashader.transfer_functions.shade(counts).to_pil().save("datashader.png")

    return {"pyarrow and datashader, warm": warm(plot)}


def scipy_neighbors():
    import numpy as np
    from scipy.spatial import cKDTree

    def search():
        points = np.load("cloud.npy")
        np.save("scipy.npy", cKDTree(points).query(points, 9, workers=-1)[1][:, 1:].astype("i4"))

    return {"SciPy, on all cores": once(search)}


def torch_sort():
    import torch

    keys = torch.randint(-(2**31), 2**31 - 1, (10_000_000,), dtype=torch.int32, device="cuda")
    return {"torch.sort": on_gpu(lambda: torch.sort(keys, stable=True), torch.cuda.synchronize, 20)}


def marching_cubes():
    import numpy as np
    from skimage import measure

    angles = np.arange(512) * 8 * np.pi / 512
    sin, cos = np.sin(angles).astype("f4"), np.cos(angles).astype("f4")
    z, y, x = np.ogrid[:512, :512, :512]
    volume = sin[x] * cos[y] + sin[y] * cos[z] + sin[z] * cos[x]
    return {"scikit-image": once(lambda: measure.marching_cubes(volume, 0.39))}


def torch_variance():
    import torch

    values = torch.rand(2**28, device="cuda")
    return {"torch.var_mean": on_gpu(lambda: torch.var_mean(values), torch.cuda.synchronize, 20)}


def scipy_tree():
    import numpy as np
    from scipy.spatial import cKDTree

    random = np.random.default_rng(1)
    points, queries = random.random((10_000_000, 3)), random.random((1_000_000, 3))
    if LINE == "kd-build":
        return {"SciPy": once(lambda: cKDTree(points))}
    tree = cKDTree(points)
    return {"SciPy, on all cores": once(lambda: tree.query(queries, 8, workers=-1))}


def cupy_tree():
    import cupy
    from cupyx.scipy.spatial import KDTree

    points, queries = (cupy.random.random((count, 3), dtype="f4") for count in (10_000_000, 1_000_000))
    tree = KDTree(points)
    work = (lambda: KDTree(points)) if LINE == "kd-build" else (lambda: tree.query(queries, 8))
    return {"CuPy": on_gpu(work, cupy.cuda.Device().synchronize, 1)}


LINE = sys.argv[1]
PEERS = {
    "process-npy": [scatter_plot],
    "process-dump": [pyarrow_read],
    "process-csv": [pyarrow_read, datashader_plot],
    "process-parquet": [pyarrow_read, datashader_plot],
    "process-aggregate": [pyarrow_read, datashader_plot],
    **dict.fromkeys(["process-mixed-csv", "process-arrow", "process-zstd", "process-jsonl"], [pyarrow_read]),
    "process-gzip": [zlib_inflate],
    "process-neighbors": [scipy_neighbors],
    "isosurface": [marching_cubes],
    "reduce": [torch_variance],
    "kd-build": [cupy_tree, scipy_tree],
    "kd-query": [cupy_tree, scipy_tree],
    "sort": [torch_sort],
}

times = {}
for peer in PEERS.get(LINE, []):
    try:
        times.update(peer())
    except (ImportError, RuntimeError, AssertionError) as error:
        print(f"{peer.__name__}: {error}", file=sys.stderr)
print(json.dumps(times))
