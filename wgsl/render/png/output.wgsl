// A band's result, zeroed beforehand: OUTPUT_STREAM words of totals, then its deflate block.
@group(0) @binding(2) var<storage, read_write> output: array<atomic<u32>>;
