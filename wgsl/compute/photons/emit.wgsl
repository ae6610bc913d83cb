// Starts `photon`, from a source that draws it or from a row of a table.
// #include "common/double.wgsl"

@group(0) @binding(1) var<uniform> sources: array<Source, MAX_KINDS>;
@group(0) @binding(2) var<storage> spawns: array<Spawn>;

// Returns a random point of a sphere, a cylinder or a box that spans −1 to 1.
fn any_within(kind: u32) -> vec3f {
  if kind == SOURCE_SPHERE {
    return pow(random(), 1.0 / 3.0) * any_direction();
  }
  let along = vec3f(0.0, 0.0, 2.0 * random() - 1.0);
  if kind == SOURCE_CYLINDER {
    return sqrt(random()) * any_across(vec3f(0.0, 0.0, 1.0)) + along;
  }
  return vec3f(2.0 * vec2f(random(), random()) - 1.0, along.z);
}

fn emit_drawn() {
  var chosen = 0u;
  for (let pick = random(); chosen + 1u < job.sources && sources[chosen].cumulative_share < pick; chosen++) {}
  let source = sources[chosen];
  photon = Photon(source.position, draw(source.wavelength), source.direction, draw(source.time), source.polarization, 1.0, 0u, 0u, 0.0, 0u, chosen, source.lead);
  if source.kind == SOURCE_POINT {
    photon.direction = at_cosine(source.direction, mix(source.spread.x, source.spread.y, random()));
  } else if source.kind == SOURCE_SHEET {
    photon.position += mat2x3f(source.across, source.upward) * (source.spread * (2.0 * vec2f(random(), random()) - 1.0));
  } else if USES_VOLUMES == 1u && source.kind >= SOURCE_BOX {
    photon.position += mat3x3f(source.across, source.upward, source.spread.x * source.direction) * any_within(source.kind);
    photon.direction = any_direction();
  } else {
    photon.position += source.spread.x * sqrt(random()) * any_across(source.direction);
  }
  if source.kind == SOURCE_DISC {
    photon.direction = at_cosine(source.direction, sqrt(random()));
  }
}

// Cherenkov light's spectrum is even in 1/λ, times the sin² of its angle. It is polarised in the plane of the track.
fn emit_cherenkov(spawn: Spawn) {
  let limits = spawn.polarization;
  var cosine = 1.0;
  for (var turn = 0; turn < 1000; turn++) {
    photon.wavelength = 1.0 / mix(1.0 / limits.x, 1.0 / limits.y, random());
    cosine = min(1.0, 1.0 / (spawn.beta * look_up(materials[spawn.material].index, photon.wavelength)));
    if random() * limits.z < 1.0 - cosine * cosine {
      break;
    }
  }
  photon.polarization = normalize(spawn.direction);
  photon.direction = at_cosine(photon.polarization, cosine);
}

// The spawn that makes a photon, or `job.spawns` for one that is drawn.
fn spawn_of(number: u32) -> u32 {
  var spawned = number;
  if job.spawn_share > 0u {
    let place = add64(product64(number, job.spawn_share), vec2u(job.spawn_phase, 0u));
    if place.x <= ~job.spawn_share {
      return job.spawns;
    }
    spawned = place.y;
  }
  spawned = (spawned + job.spawn_offset) % job.spawn_period;
  var low = 0u;
  var high = job.spawns;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if spawns[middle].first <= spawned {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

fn emit(number: u32) {
  start_stream(job.seed, job.first + vec2u(number, u32(job.first.x + number < number)));
  last_triangle = NO_TRIANGLE;
  remainder = vec3f(0.0);
  var spawn = Spawn();
  spawn.kind = SPAWN_MOVED;
  var place = 0u;
  if USES_SPAWNS == 1u {
    place = spawn_of(number);
    if place < job.spawns {
      spawn = spawns[place];
    }
  }
  if spawn.kind == SPAWN_MOVED {
    emit_drawn();
    photon.position += spawn.position;
  } else {
    photon = Photon(spawn.position, spawn.wavelength, spawn.direction, spawn.time, spawn.polarization, spawn.weight, spawn.flags, 0u, 0.0, 0u, MAX_KINDS + place, spawn.lead);
    if spawn.kind != SPAWN_PHOTON {
      let along = random();
      photon.position += along * spawn.direction;
      photon.time += along * spawn.duration;
    }
    if spawn.kind == SPAWN_CHERENKOV {
      emit_cherenkov(spawn);
    } else if spawn.kind == SPAWN_SCINTILLATION {
      photon.wavelength = draw(materials[spawn.material].spectrum);
      photon.time -= draw(materials[spawn.material].decay) * min(0.0, log(random()));
      photon.direction = any_direction();
    }
  }
  turn_to(photon.direction, photon.polarization);
  photon.number = number;
  photon.channel = NO_CHANNEL;
}
