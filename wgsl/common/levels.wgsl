// Colours as four levels from 0 to 255, red in the lowest byte, with straight alpha.

fn levels_of(word: u32) -> vec4u {
  return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn word_of(levels: vec4u) -> u32 {
  return dot(levels, vec4u(1u, 0x100u, 0x10000u, 0x1000000u));
}
