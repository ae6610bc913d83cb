// Each thread follows photons one after another for a fixed number of steps, and leaves the one that it then holds in
// its slot for the next dispatch. All tallies are whole numbers, so their order does not matter.
// #include <threads>
// #include "common/bits.wgsl"
// #include "common/float_order.wgsl"
// #include "compute/photons/physics.wgsl"
// #include "compute/photons/emit.wgsl"

struct Slot { photon: Photon, stream: vec4u, remainder: vec3f, last_triangle: u32, steps_left: u32 }

@group(0) @binding(0) var<uniform> job: TransportJob;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read_write> tally: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> kept: array<Photon>;

const ENDED = ESCAPED | ABSORBED_IN_BULK | DETECTED | ABSORBED_AT_SURFACE | STEP_LIMIT | FAILED;

// The tally up to its channels, gathered here first because every thread adds to the same few words.
var<workgroup> counts: array<atomic<u32>, CHANNELS>;

fn add_score(at: u32, score: f32) {
  let units = u32(round(score * f32(SCORE_UNITS)));
  if atomicAdd(&counts[at], units) + units < units {
    atomicAdd(&counts[at + 1u], 1u);
  }
}

// Adds to the low word of two, and carries.
fn add_wide(at: u32, units: u32) {
  if atomicAdd(&tally[at], units) + units < units {
    atomicAdd(&tally[at + 1u], 1u);
  }
}

fn read_out() {
  photon.channel = triangles[last_triangle].channel;
  if photon.channel != NO_CHANNEL {
    photon.time += draw(job.jitter);
    photon.charge = draw(job.charge);
    let channel = CHANNELS + photon.channel * CHANNEL_WORDS;
    add_wide(channel + CHANNEL_CHARGE, u32(round(photon.charge / job.charge_unit)));
    atomicAdd(&tally[channel + CHANNEL_HITS], 1u);
    atomicMax(&tally[channel + CHANNEL_EARLIEST], ~sort_key(bitcast<u32>(photon.time)));
    atomicOr(&tally[channel + CHANNEL_FLAGS], photon.flags);
  }
  atomicAdd(&counts[TIME_COUNTS + u32(clamp((photon.time + photon.lead) * job.bins_per_ns, 0.0, f32(TIME_BINS - 1u)))], 1u);
  atomicAdd(&counts[WAVELENGTH_COUNTS + min(u32(photon.wavelength) / WAVELENGTH_BIN_NM, WAVELENGTH_BINS - 1u)], 1u);
}

fn record_step() {
  if job.keep != KEEP_STEPS {
    return;
  }
  let place = atomicAdd(&tally[KEPT], 1u);
  if place < job.room {
    kept[place] = photon;
    kept[place].position += remainder;
  }
}

fn finish() {
  photon.position += remainder;
  for (var bits = photon.flags; bits != 0u; bits &= bits - 1u) {
    atomicAdd(&counts[FLAG_COUNTS + lowest_bit(bits)], 1u);
  }
  if (photon.flags & DETECTED) != 0u {
    add_score(SCORE, photon.weight);
    add_score(SCORE_SQUARES, photon.weight * photon.weight);
    if random() < photon.weight {
      read_out();
    }
  }
  let has_landed = (photon.flags & select(DETECTED | ABSORBED_AT_SURFACE, DETECTED, job.keep == KEEP_DETECTED)) != 0u;
  if job.keep == KEEP_ALL || (job.keep == KEEP_HITS && photon.channel != NO_CHANNEL) || ((job.keep == KEEP_LANDINGS || job.keep == KEEP_DETECTED) && has_landed) {
    kept[atomicAdd(&tally[KEPT], 1u)] = photon;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  for (var i = thread; i < CHANNELS; i += THREADS) {
    atomicStore(&counts[i], 0u);
  }
  workgroupBarrier();

  photon = slots[id.x].photon;
  stream = slots[id.x].stream;
  last_triangle = slots[id.x].last_triangle;
  remainder = slots[id.x].remainder;
  var steps_left = slots[id.x].steps_left;
  for (var turn = 0u; turn < job.budget; turn++) {
    if steps_left == 0u {
      if atomicLoad(&tally[STARTED]) >= job.count {
        break;
      }
      let number = atomicAdd(&tally[STARTED], 1u);
      if number >= job.count {
        break;
      }
      emit(number);
      steps_left = job.max_steps;
      record_step();
    }
    take_step();
    steps_left--;
    if steps_left == 0u && (photon.flags & ENDED) == 0u {
      photon.flags |= STEP_LIMIT;
    }
    record_step();
    if (photon.flags & ENDED) != 0u {
      finish();
      steps_left = 0u;
    }
  }
  slots[id.x] = Slot(photon, stream, remainder, last_triangle, steps_left);

  workgroupBarrier();
  for (var i = SCORE + thread; i < CHANNELS; i += THREADS) {
    if atomicLoad(&counts[i]) > 0u {
      add_wide(i, atomicLoad(&counts[i]));
    }
  }
}
