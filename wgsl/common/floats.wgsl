// Writes a pixel of a pass that is stacked on others to the kernel's binding `pixels`, an array of words.

fn put_floats(pixel: u32, premultiplied: vec4f) {
  for (var i = 0u; i < 4u; i++) {
    pixels[4u * pixel + i] = bitcast<u32>(premultiplied[i]);
  }
}
