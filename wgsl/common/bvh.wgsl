// Reads the kernel's binding `bvh`, which holds records of `BvhNode` and is declared as an array of vec4u.

// Reads a node in four whole loads, which are quicker than a struct's.
fn node_at(link: u32) -> BvhNode {
  let words = array(bvh[link / 2u], bvh[link / 2u + 1u], bvh[link / 2u + 2u], bvh[link / 2u + 3u]);
  return BvhNode(bitcast<vec3f>(words[0].xyz), words[0].w, bitcast<vec3f>(words[1].xyz), words[1].w, bitcast<vec3f>(words[2].xyz), bitcast<vec3f>(words[3].xyz));
}
