/** AnnData: the cells' embeddings and annotations, and any gene by its name. */
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { counted, quoted } from '../../core/words.js';
import { arrayOf, isLabels, type Numbers } from '../../data/column.js';
import { frameOf, labelsOf, splitRows, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { chooseGroup, groupNote, type DatasetInfo, type Hdf5Tree } from './tree.js';

/** The embeddings that may be drawn by default, in order of preference. */
const EMBEDDINGS = ['umap', 'tsne', 'spatial', 'draw_graph', 'phate', 'diffmap', 'pca'];
const ANNOTATIONS = [/^cell.?type/i, /label|annotation/i, /^(leiden|louvain|seurat_clusters)/i, /cluster/i];
const SYMBOL_COLUMNS = [
  'feature_name',
  'gene_symbols',
  'gene_symbol',
  'gene_name',
  'gene_names',
  'symbol',
  'SYMBOL',
  'features',
];
const COMPONENTS_LISTED = 3;
const MOST_COMPONENTS = 1024;
const ENTRIES_AT_ONCE = 2 ** 22;

/** Returns the source of a data frame's column that is stored as a group: categories with codes, or values with a mask. */
function groupSource(tree: Hdf5Tree, path: string, name: string): ColumnSource[] {
  const [codes, values, mask] = ['codes', 'values', 'mask'].map((part) => tree.dataset(`${path}/${part}`));
  if (codes) return [categorical(tree, name, codes, textsAt(tree, `${path}/categories`))];
  const masked = async (load: ColumnSource['load']) => {
    const column = await load();
    const missing = mask ? tree.read(mask) : [];
    for (let i = 0; i < missing.length; i++) if (missing[i]) arrayOf(column)[i] = isLabels(column) ? -1 : NaN;
    return column;
  };
  return (values ? tree.sources(values, name) : []).map((source) => ({ ...source, load: () => masked(source.load) }));
}

function textsAt(tree: Hdf5Tree, path: string): string[] {
  const info = tree.dataset(path) ?? tree.dataset(`${path}/values`);
  if (info) return tree.texts(info);
  const codes = tree.dataset(`${path}/codes`);
  const labels = codes ? textsAt(tree, `${path}/categories`) : [];
  return codes ? Array.from(tree.read(codes), (code) => labels[Number(code)] ?? '') : [];
}

function categorical(tree: Hdf5Tree, name: string, codes: DatasetInfo, labels: readonly string[]): ColumnSource {
  const colors = textsAt(tree, `uns/${name}_colors`);
  return {
    name,
    kind: 'text',
    categories: labels.map((label, i) => [label.normalize(), colors.at(i)]),
    load: async () => labelsOf((await tree.columns(codes))[0] as Numbers, labels),
  };
}

function annotations(tree: Hdf5Tree): ColumnSource[] {
  const index = String(tree.attribute('obs', '_index').at(0));
  const plain = tree.datasets('obs').flatMap((info) => {
    // Before version 0.8, categories were kept apart from their codes.
    const labels = textsAt(tree, `obs/__categories/${info.name}`);
    return labels.length > 0 ? [categorical(tree, info.name, info, labels)] : tree.sources(info);
  });
  const order = [...tree.attribute('obs', 'column-order'), index];
  return [...plain, ...tree.groups('obs').flatMap((name) => groupSource(tree, `obs/${name}`, name))].sort(
    (a, b) => order.indexOf(a.name) - order.indexOf(b.name),
  );
}

/** Reads one column of a dense matrix, or of a sparse one in either order. */
async function matrixColumn(tree: Hdf5Tree, path: string, column: number, count: number): Promise<Numbers> {
  const dense = tree.dataset(path);
  if (dense) return splitRows(tree.read(dense, [], [column, column + 1]), 1)[0];
  const [data, indices, pointers] = ['data', 'indices', 'indptr'].map((part) => tree.dataset(`${path}/${part}`));
  if (!data || !indices || !pointers) throw inputError(`${path} is neither a dense nor a sparse matrix`);
  const starts = Float64Array.from(tree.read(pointers), Number);
  const isByColumn = /^csc/.test(
    String([...tree.attribute(path, 'encoding-type'), ...tree.attribute(path, 'h5sparse_format')]),
  );
  const [from, to] = isByColumn ? [starts[column], starts[column + 1]] : [0, indices.shape[0]];
  const values = new Float64Array(count);
  let row = 0;
  for (const { first, count: length } of spans(Math.min(to, indices.shape[0]) - from, ENTRIES_AT_ONCE)) {
    await pause();
    const [places, entries] = [indices, data].map((info) => tree.read(info, [from + first, from + first + length]));
    for (let i = 0; i < length; i++) {
      if (isByColumn) values[Number(places[i])] += Number(entries[i]);
      else if (Number(places[i]) === column) {
        while (starts[row + 1] <= first + i) row++;
        values[row] += Number(entries[i]);
      }
    }
  }
  return values;
}

interface Embedding {
  readonly name: string;
  readonly count: number;
  readonly loaders: readonly ColumnSource['load'][];
}

/** Returns the matrices in obsm, and the columns of numbers of its data frames. */
function embeddingsIn(tree: Hdf5Tree): Embedding[] {
  const matrices = tree
    .datasets('obsm')
    .filter(({ shape, kind }) => kind === 'number' && shape.length === 2 && shape[1] <= MOST_COMPONENTS)
    .map(({ name, path, shape: [count, width] }) => ({
      name,
      count,
      loaders: Array.from({ length: width }, (_, i) => () => matrixColumn(tree, path, i, count)),
    }));
  const frames = tree.groups('obsm').map((name) => {
    const order = tree.attribute(`obsm/${name}`, 'column-order');
    const columns = tree
      .datasets(`obsm/${name}`)
      .filter((info) => info.kind === 'number' && info.shape.length === 1 && order.includes(info.name))
      .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
    return {
      name,
      count: columns.at(0)?.shape[0] ?? 0,
      loaders: columns.map((info) => async () => (await tree.columns(info))[0]),
    };
  });
  return [...matrices, ...frames].filter(({ loaders }) => loaders.length >= 2 && loaders.length <= MOST_COMPONENTS);
}

function indexOf(tree: Hdf5Tree, frame: string): string[] {
  return textsAt(tree, `${frame}/${String(tree.attribute(frame, '_index').at(0))}`);
}

/** Returns the matrices that genes are looked for in, in turn, each with the data frame that names its genes. */
function matricesOf(tree: Hdf5Tree, wanted: string | undefined): { path: string; genes: string }[] {
  const layers = [...tree.groups('layers'), ...tree.datasets('layers').map(({ name }) => name)];
  // As in scanpy, a gene's values are the raw ones where the file has those.
  const all = [
    { name: 'raw', path: 'raw/X', genes: 'raw/var' },
    { name: 'X', path: 'X', genes: 'var' },
    ...layers.map((name) => ({ name, path: `layers/${name}`, genes: 'var' })),
  ].filter(({ path }) => tree.has(path));
  if (wanted === undefined) return all.filter(({ path }) => !path.startsWith('layers/'));
  const found =
    all.find(({ name }) => name === wanted) ?? all.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (found) return [found];
  throw inputError(`it has no matrix ${quoted(wanted)}. They are: ${all.map(({ name }) => name).join(', ')}`);
}

/** Returns a source for each gene under its name in the index, and under its symbol where the index has only ids. */
function geneSources(tree: Hdf5Tree, matrices: ReturnType<typeof matricesOf>, taken: Set<string>, count: number) {
  const symbolsOf = (genes: string) =>
    SYMBOL_COLUMNS.flatMap((column) =>
      tree.has(`${genes}/${column}`) ? [textsAt(tree, `${genes}/${column}`)] : [],
    ).at(0);
  const lists = [
    ...matrices.map(({ path, genes }) => ({ path, names: indexOf(tree, genes) })),
    ...matrices.map(({ path, genes }) => ({ path, names: symbolsOf(genes) ?? [] })),
  ];
  const sources: ColumnSource[] = [];
  for (const { path, names } of lists)
    for (const [place, name] of names.entries()) {
      if (name === '' || taken.has(name)) continue;
      taken.add(name);
      sources.push({
        name,
        kind: 'number',
        isExtra: true,
        isQuantity: true,
        load: () => matrixColumn(tree, path, place, count),
      });
    }
  return { sources, total: lists.at(0)?.names.length ?? 0 };
}

export function annDataFrame(tree: Hdf5Tree, { group, matrix }: ReadOptions): StoredFrame {
  if (tree.dataset('obs'))
    throw inputError(
      "it is AnnData from before version 0.7: save it again, as anndata.read_h5ad(FILE).write('a.h5ad') does",
    );
  const stemOf = ({ name }: Embedding) => name.replace(/^X_/, '').replace(/\d$/, '$&_');
  const rank = (info: Embedding) => {
    const place = EMBEDDINGS.findIndex((known) => stemOf(info).toLowerCase().startsWith(known));
    return place < 0 ? EMBEDDINGS.length : place;
  };
  const embeddings = embeddingsIn(tree).sort((a, b) => rank(a) - rank(b));
  const count = embeddings.at(0)?.count ?? indexOf(tree, 'obs').length;
  const names = embeddings.map(({ name }) => name);
  const chosen =
    names.length > 0 || group !== undefined ? embeddings[names.indexOf(chooseGroup(names, group))] : undefined;
  const cellSources = [
    ...embeddings.flatMap((info) =>
      info.loaders.map((load, i): ColumnSource => ({
        name: `${stemOf(info)}${i + 1}`,
        kind: 'number',
        isExtra: i >= COMPONENTS_LISTED,
        load,
      })),
    ),
    ...annotations(tree),
  ];
  const matrices = matricesOf(tree, matrix);
  const genes = geneSources(tree, matrices, new Set(cellSources.map(({ name }) => name)), count);
  const color = ANNOTATIONS.map((test) =>
    cellSources.find(({ name, categories }) => categories && test.test(name)),
  ).find(Boolean)?.name;
  // A diffusion map's first component is its steady state, which scanpy leaves out too.
  const first = chosen && /^diffmap/i.test(stemOf(chosen)) && chosen.loaders.length > 2 ? 2 : 1;
  const defaults = { ...(chosen && { x: `${stemOf(chosen)}${first}`, y: `${stemOf(chosen)}${first + 1}` }), color };
  const notes = [
    ...(chosen ? [groupNote(chosen.name, names)] : []),
    `${counted(genes.total, 'gene')} by name, from ${matrices.map(({ path }) => path).join(' or else ') || 'no matrix'}`,
  ];
  return frameOf({ format: 'AnnData', notes, defaults, count }, [
    ...cellSources.filter(({ isExtra }) => !isExtra),
    ...cellSources.filter(({ isExtra }) => isExtra),
    ...genes.sources,
  ]);
}
