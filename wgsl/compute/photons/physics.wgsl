// One step of `photon`: through the bulk to an event there, or on to a triangle and through what it meets.
// #include "compute/photons/trace.wgsl"
// #include "compute/photons/properties.wgsl"
// #include "compute/photons/random.wgsl"
// #include "compute/photons/film.wgsl"

@group(0) @binding(15) var<uniform> components: array<Component, MAX_COMPONENTS>;

var<private> photon: Photon;
var<private> last_triangle: u32;
// Rays start a clearance away from any triangle. The photon's true place is its position plus this, and its flights
// are measured from there: in a thin or a turbid solid, the clearances would otherwise skip a part of the material.
var<private> remainder: vec3f;

// Moves the true place by `step`, and the position to `position`.
fn advance(step: vec3f, position: vec3f) {
  remainder += step - exact3(position - photon.position);
  photon.position = position;
}

fn draw(distribution: u32) -> f32 {
  return look_up(distribution, random());
}

// Keeps the part of `polarization` that lies across the new direction, or picks one if there is none.
fn turn_to(direction: vec3f, polarization: vec3f) {
  photon.direction = normalize(direction);
  var across = polarization - dot(polarization, photon.direction) * photon.direction;
  if dot(across, across) < 1e-6 {
    across = any_across(photon.direction);
  }
  across = normalize(across);
  photon.polarization = across - dot(across, photon.direction) * photon.direction;
}

fn is_weighted() -> bool {
  return job.is_weighted == 1u && photon.weight > LEAST_WEIGHT;
}

// Turns a loss into weight, down to LEAST_WEIGHT, and draws for the rest of it. That keeps every score large enough to
// be tallied.
fn survives(chance: f32) -> bool {
  let weight = photon.weight * chance;
  photon.weight = max(weight, LEAST_WEIGHT);
  return weight >= LEAST_WEIGHT || random() * LEAST_WEIGHT < weight;
}

// Returns two rates per mm: of absorption that is lost, and of absorption that is re-emitted.
fn absorption_rates(component: Component) -> vec2f {
  let reemission = look_up(component.reemission, photon.wavelength);
  return vec2f(1.0 - reemission, reemission) / look_up(component.absorption_length, photon.wavelength);
}

// The cosine of a turn by Henyey and Greenstein's law, in a form that holds as g goes to 0.
fn henyey_greenstein(g: f32) -> f32 {
  let even = 2.0 * random() - 1.0;
  let divisor = 1.0 + g * even;
  return clamp((even + g) / divisor + 0.5 * g * (1.0 - g * g) * (1.0 - even * even) / (divisor * divisor), -1.0, 1.0);
}

// Returns whether the photon got as far as the triangle.
fn cross_bulk(material: Material, index: f32, distance: f32, safe_distance: f32) -> bool {
  var absorption = vec2f(0.0);
  for (var i = 0u; i < material.components; i++) {
    absorption += absorption_rates(components[material.first_component + i]);
  }
  var scattering = 0.0;
  if material.scattering_length > 0u {
    scattering = 1.0 / look_up(material.scattering_length, photon.wavelength);
  }
  var mie = 0.0;
  if USES_MIE == 1u && material.mie_length > 0u {
    mie = 1.0 / look_up(material.mie_length, photon.wavelength);
    scattering += mie;
  }
  let loss = select(absorption.x, 0.0, is_weighted());
  let rate = scattering + loss + absorption.y;
  let depth = max(0.0, -log(random()));
  let arrives = depth >= rate * distance;
  let travelled = select(depth / max(rate, 1e-35), distance, arrives);
  var slowness = index;
  if USES_GROUP_VELOCITY == 1u {
    slowness = look_up(material.timing_index, photon.wavelength);
  }
  photon.time += travelled * slowness / LIGHT_SPEED;
  let is_lost = loss < absorption.x && !survives(exp(max(-absorption.x * travelled, -60.0)));
  if arrives && !is_lost {
    return true;
  }

  advance(travelled * photon.direction, exact3(photon.position + min(travelled, safe_distance) * photon.direction));
  last_triangle = NO_TRIANGLE;
  var pick = random() * rate - scattering;
  if !is_lost && (pick < 0.0 || loss + absorption.y == 0.0) {
    photon.flags |= SCATTERED;
    var direction: vec3f;
    if mie > 0.0 && random() * scattering <= mie {
      direction = at_cosine(photon.direction, henyey_greenstein(look_up(material.anisotropy, photon.wavelength)));
    } else {
      direction = at_cosine(photon.polarization, 2.0 * sin(asin(2.0 * random() - 1.0) / 3.0));
    }
    turn_to(direction, photon.polarization);
  } else if is_lost || pick < loss || absorption.y == 0.0 {
    photon.flags |= ABSORBED_IN_BULK;
  } else {
    pick -= loss;
    var chosen: Component;
    for (var i = 0u; i < material.components && pick >= 0.0; i++) {
      let reemitting = absorption_rates(components[material.first_component + i]).y;
      if reemitting > 0.0 {
        chosen = components[material.first_component + i];
      }
      pick -= reemitting;
    }
    photon.flags |= REEMITTED_IN_BULK;
    photon.wavelength = draw(chosen.spectrum);
    photon.time += draw(chosen.delay);
    turn_to(any_direction(), vec3f(0.0));
  }
  return false;
}

// What a surface can do. Each is a place in its list of chances.
const LOSES = 0u;
const DETECTS = 1u;
const DIFFUSES = 2u;
const MIRRORS = 3u;
const SHIFTS = 4u;
const PASSES = 5u;

// Draws a fate by its chance. With weights, the loss reduces the weight, and the draw is among the other fates.
fn choose_fate(chances: array<f32, 6>) -> u32 {
  var pick = random();
  var first = LOSES;
  if is_weighted() && chances[LOSES] < 1.0 - LEAST_WEIGHT {
    if !survives(1.0 - chances[LOSES]) {
      return LOSES;
    }
    pick *= 1.0 - chances[LOSES];
    first++;
  }
  // If rounding leaves some of the draw over, it goes to the last fate that is possible.
  var fate = LOSES;
  for (var i = LOSES; i <= PASSES; i++) {
    if i >= first && pick >= 0.0 && chances[i] > 0.0 {
      fate = i;
      pick -= chances[i];
    }
  }
  return fate;
}

// Returns the chances of reflection and of transmission, interpolated between the angles on either side.
fn dichroic_response(rows: u32, cosine: f32) -> vec2f {
  let place = look_up(rows, degrees(acos(cosine)));
  let row = rows + 1u + u32(tables[rows].x) + u32(place);
  let places = vec4u(vec4f(tables[row], tables[row + 1u]));
  var chances: vec4f;
  for (var i = 0u; i < 4u; i++) {
    chances[i] = look_up(places[i], photon.wavelength);
  }
  return mix(chances.xy, chances.zw, fract(place));
}

fn meet_boundary(contact: Contact, safe_distance: f32, before: f32) {
  let surface = surfaces[contact.surface];
  let just_short = photon.position + safe_distance * photon.direction;
  let normal = contact.normal;
  let cosine = clamp(-dot(photon.direction, normal), 1e-6, 1.0);
  let beyond = look_up(materials[contact.beyond].index, photon.wavelength);
  let sideways = cross(photon.direction, normal);
  let s_axis = select(normalize(sideways), photon.polarization, dot(sideways, sideways) < 1e-10);
  // The chance is stretched a little, so that rounding cannot mix pure s or pure p light.
  let s_part = dot(photon.polarization, s_axis);
  let is_s = random() < s_part * s_part * (1.0 + 2e-6) - 1e-6;

  var fate = PASSES;
  if surface.kind != SURFACE_NONE {
    let given = chances_at(surface, photon.wavelength);
    let shifted = given.x * look_up(surface.reemission, photon.wavelength);
    let rest = 1.0 - dot(given, vec4f(1.0));
    var chances = array(given.x - shifted, given.y, given.z, given.w, shifted, select(rest, 0.0, rest < 1e-6));
    if surface.kind == SURFACE_FILM {
      let film = vec2f(look_up(surface.index, photon.wavelength), look_up(surface.extinction, photon.wavelength));
      let response = film_response(before, film, beyond, surface.thickness / photon.wavelength, cosine, is_s);
      let passed = select(response.y, 0.0, surface.is_opaque == 1u);
      let absorbed = exact(1.0 - response.x) - passed;
      chances = array(absorbed * (1.0 - given.y), absorbed * given.y, response.x * given.z, response.x * (1.0 - given.z), 0.0, passed);
    }
    if USES_DICHROICS == 1u && surface.kind == SURFACE_DICHROIC {
      let response = dichroic_response(surface.rows, cosine);
      let passed = select(response.y, 0.0, before * before * (1.0 - cosine * cosine) >= beyond * beyond && before > beyond);
      let absorbed = exact(1.0 - response.x) - response.y;
      chances = array(select(absorbed, 0.0, absorbed < 1e-6), 0.0, 0.0, response.x + (response.y - passed), 0.0, passed);
    }
    fate = choose_fate(chances);
  }

  photon.position = contact.position;
  remainder = vec3f(0.0);
  if fate <= DETECTS {
    photon.flags |= select(ABSORBED_AT_SURFACE, DETECTED, fate == DETECTS);
    return;
  }
  var direction = photon.direction + 2.0 * cosine * normal;
  var polarization = vec3f(0.0);
  if fate == DIFFUSES {
    photon.flags |= DIFFUSELY_REFLECTED;
    direction = at_cosine(normal, sqrt(random()));
  } else if fate == SHIFTS {
    photon.flags |= SHIFTED;
    photon.wavelength = draw(surface.spectrum);
    direction = any_direction();
  } else if fate == MIRRORS && surface.kind < SURFACE_FILM {
    photon.flags |= SPECULARLY_REFLECTED;
    polarization = 2.0 * dot(photon.polarization, normal) * normal - photon.polarization;
  } else {
    let ratio = before / beyond;
    let refracted2 = select(1.0 - ratio * ratio * (1.0 - cosine * cosine), cosine * cosine, before == beyond);
    let refracted = sqrt(max(refracted2, 1e-12));
    var reflects = fate == MIRRORS;
    if surface.kind < SURFACE_FILM && before != beyond {
      let terms = select(vec2f(beyond, before), vec2f(before, beyond), is_s) * vec2f(cosine, refracted);
      let amplitude = (terms.x - terms.y) / (terms.x + terms.y);
      reflects = refracted2 <= 0.0 || random() < amplitude * amplitude;
    }
    direction = select(ratio * photon.direction + (ratio * cosine - refracted) * normal, direction, reflects);
    polarization = select(cross(s_axis, direction), s_axis, is_s);
    photon.flags |= select(0u, SPECULARLY_REFLECTED, reflects) | select(0u, PASSED_SURFACE, fate == PASSES && surface.kind >= SURFACE_SHIFTER);
  }
  turn_to(direction, polarization);
  // Only a grazing or a short flight ends in a crack narrower than the clearance, where stepping off one wall would
  // cross the other. If it is turned back, it starts again from a point on that flight, which is known to be inside.
  let may_be_cramped = cosine < 0.2 || safe_distance < 16.0 * contact.clearance;
  advance(vec3f(0.0), exact3(select(departure(contact, photon.direction), just_short, may_be_cramped && dot(photon.direction, normal) > 0.0)));
}

fn take_step() {
  let contact = next_contact(photon.position, photon.direction, last_triangle);
  let is_open = contact.triangle == NO_TRIANGLE;
  if is_open && OPEN_MEDIUM == 0u {
    photon.flags |= ESCAPED;
    return;
  }
  let material = materials[select(contact.before, OPEN_MEDIUM, is_open)];
  let index = look_up(material.index, photon.wavelength);
  let cosine = max(-dot(photon.direction, contact.normal), 1e-9);
  let safe_distance = select(max(0.0, contact.distance - contact.clearance / cosine), OPEN_DISTANCE, is_open);
  let height = dot(exact3(photon.position - contact.position), contact.normal) + dot(remainder, contact.normal);
  let distance = select(select(contact.distance, max(0.0, height / cosine), cosine > 1e-3), OPEN_DISTANCE, is_open);
  last_triangle = contact.triangle;
  if cross_bulk(material, index, distance, safe_distance) {
    if is_open {
      photon.flags |= ESCAPED;
      return;
    }
    meet_boundary(contact, safe_distance, index);
  }
  // NaN is told by its bits.
  let exponents = bitcast<vec4u>(vec4f(photon.position + photon.direction + photon.polarization, photon.time + photon.weight)) & vec4u(0x7f800000u);
  if any(exponents == vec4u(0x7f800000u)) {
    photon.flags = (photon.flags & ~(DETECTED | ABSORBED_AT_SURFACE | ABSORBED_IN_BULK)) | FAILED;
  }
}
