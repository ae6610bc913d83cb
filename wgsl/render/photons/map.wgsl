// A picture of where photons landed. Each pixel's ray is followed through clear solids to a surface, and the light
// there is estimated from the photons around that point. src/render/photons/cpu-pass.ts is the same on the CPU.
// #include "common/items.wgsl"
// #include "compute/photons/trace.wgsl"
// #include "compute/photons/properties.wgsl"
// #include "compute/kdtree/best.wgsl"
// #include "compute/kdtree/rough_squares.wgsl"

@group(0) @binding(0) var<uniform> job: MapJob;
// Each photon's wavelength, in whole nm, and each wavelength's linear colour.
@group(0) @binding(4) var<storage> wavelengths: array<u32>;
@group(0) @binding(5) var<uniform> spectrum: array<vec4f, SPECTRUM_SIZE>;
@group(0) @binding(6) var<storage, read_write> pixels: array<u32>;

var<private> is_gathering: bool;
// The weighted colours so far, and in w their number.
var<private> gathered: vec4f;

// Nothing here needs near ties settled.
fn is_in_reach(spot: Spot) -> bool {
  return false;
}

fn exactly_precedes(a: Spot, b: Spot) -> bool {
  return false;
}

fn add_photon(place: u32, rough: f32, radius2: f32) {
  gathered += vec4f(spectrum[wavelengths[points[place].index]].rgb * max(0.0, 1.0 - rough / radius2), 1.0);
}

fn visit(place: u32, rough: f32) {
  if !is_gathering {
    offer(Found(place, rough));
    return;
  }
  add_photon(place, rough, reach);
  if gathered.w >= f32(MOST_GATHERED) {
    reach = -1.0;
  }
}

// Gathers the light within the blur's radius, narrowed while it holds too many photons, or from the K nearest if it
// holds too few.
fn light_at(position: vec3f) -> vec3f {
  query = position;
  var radius2 = job.blur * job.blur;
  is_gathering = true;
  var wider = vec3f(0.0);
  for (var turn = 0u; turn <= MOST_NARROWINGS; turn++) {
    gathered = vec4f(0.0);
    reach = select(UNLIMITED, radius2, is_gathering);
    search();
    if !is_gathering {
      break;
    }
    if gathered.w >= f32(MOST_GATHERED) && turn + 1u < MOST_NARROWINGS {
      wider = gathered.rgb / radius2;
      radius2 /= 4.0;
    } else if gathered.w >= f32(K) {
      return gathered.rgb / radius2;
    } else if turn > 0u {
      // A pencil beam's photons all land on one point, which narrowing has left out.
      return wider;
    } else {
      is_gathering = false;
      forget_best();
    }
  }
  // Far from any photon, those that were found lie to one side, and would paint a halo.
  radius2 = clamp(reach, radius2, MOST_BLUR * job.blur * job.blur);
  gathered = vec4f(0.0);
  for (var i = 0u; i < K; i++) {
    add_photon(best[i].place, best[i].rough, radius2);
  }
  return gathered.rgb / radius2;
}

struct Sight { sheen: f32, has_landed: bool, position: vec3f }

fn look(pixel: vec2f) -> Sight {
  var origin = job.corner + pixel.x * job.across + pixel.y * job.down;
  var direction = job.forward;
  var sheen = 0.0;
  var last = NO_TRIANGLE;
  for (var turn = 0u; turn < MOST_CROSSINGS; turn++) {
    let contact = next_contact(origin, direction, last);
    if contact.triangle == NO_TRIANGLE {
      break;
    }
    last = contact.triangle;
    let cosine = -dot(direction, contact.normal);
    if !(contact.is_from_outside && unpack4xU8(triangles[last].sides).w == 1u) {
      if contact.surface != 0u {
        return Sight(sheen + MATT_SHEEN * (0.4 + 0.6 * cosine), true, contact.position);
      }
      sheen += GLASS_SHEEN + RIM_SHEEN * pow(max(1.0 - cosine, 1e-6), 4.0);
      let ratio = look_up(materials[contact.before].index, 550.0) / look_up(materials[contact.beyond].index, 550.0);
      let refracted = refract(direction, contact.normal, ratio);
      direction = normalize(select(refracted, reflect(direction, contact.normal), all(refracted == vec3f(0.0))));
    }
    origin = departure(contact, direction);
  }
  return Sight(sheen, false, origin);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let place = vec2u(item_number(invocation) % job.width, job.first_row + item_number(invocation) / job.width);
  if place.y >= job.first_row + job.rows {
    return;
  }
  var sight: Sight;
  var sheen = 0.0;
  for (var i = 0u; i < 4u; i++) {
    sight = look(vec2f(place) + 0.25 + 0.5 * vec2f(vec2u(i % 2u, i / 2u)));
    sheen += sight.sheen / 4.0;
  }
  var light = sheen * SHEEN_COLOR;
  if sight.has_landed {
    light += job.exposure * light_at(sight.position);
  }
  // A colour too bright to show spills into the other channels, as it does on film.
  let exposed = max(light, vec3f(0.0)) + SPILL * max(max(light.r, light.g), light.b);
  pixels[(place.y - job.band_top) * job.width + place.x] = pack4x8unorm(vec4f(pow(max(1.0 - exp(-exposed), vec3f(1e-9)), vec3f(1.0 / 2.2)), 1.0));
}
