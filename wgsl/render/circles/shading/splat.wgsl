// What a shading provides to shade.wgsl:
//   Paint                                       a type of its choice
//   make_splat(circle) -> Splat                 once per circle and tile
//   fragment(splat, point, distance²) -> vec4f  a colour of 12 significant bits, and an opacity from 0 to 1
// #include "common/exact.wgsl"

// `shape` is x, y, the squared distance past which nothing is drawn, and a value for the shading's own use.
struct Splat { shape: vec4f, paint: Paint }

fn round_to_12_bits(color: vec3f) -> vec3f {
  return bitcast<vec3f>((bitcast<vec3u>(color) + 0x800u) & vec3u(0xfffff000u));
}
