// How much of a pixel a circle covers. With IS_ANTIALIASED, the coverages of all pixels add up to its area:
// from a radius of one pixel, by a ramp in the squared distance; below that, as a square of the same area, spread
// over at least a pixel so that it moves smoothly.
// #include "render/circles/shading/splat.wgsl"

const ROOT_PI = 1.7724539;

// The colour, and in w the reciprocal of the radius; or for a circle under a pixel, minus its square's reach in pixels.
alias Paint = vec4f;

fn make_splat(circle: Circle) -> Splat {
  let radius = abs(circle.sphere.w);
  var limit = exact(radius * radius);
  var opacity = min(circle.color.a, 1.0);
  var size = -1.0;
  if radius >= job.pixel_size {
    if IS_ANTIALIASED == 1u || IS_LIT {
      size = exact_reciprocal(radius);
    }
    if IS_ANTIALIASED == 1u {
      limit = exact(limit + exact(radius * job.pixel_size));
    }
  } else if IS_ANTIALIASED == 1u {
    let side = exact(exact(radius * job.side) * ROOT_PI);
    size = -0.5 * exact(max(side, 1.0) + 1.0);
    opacity = exact(opacity * min(exact(side * side), 1.0));
    limit = 4.0 * job.pixel_size * job.pixel_size;
  }
  return Splat(vec4f(circle.sphere.xy, limit, opacity), vec4f(round_to_12_bits(circle.color.rgb), size));
}

fn opacity_at(splat: Splat, point: vec2f, distance2: f32) -> f32 {
  if IS_ANTIALIASED == 0u {
    return select(0.0, splat.shape.w, distance2 <= splat.shape.z);
  }
  let ramp = saturate(exact(splat.shape.z - exact(distance2)) * exact(splat.paint.w * (0.5 * job.side)));
  let overlap = saturate(-splat.paint.w - exact2(abs(splat.shape.xy - point) * job.side));
  return exact(splat.shape.w * select(ramp, exact(overlap.x * overlap.y), splat.paint.w < 0.0));
}
