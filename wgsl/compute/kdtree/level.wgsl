// The tree is built from a list of the points in order along each axis. A level splits each node at the median of
// its widest axis, and parts every list likewise without disturbing its order, so nothing is sorted twice.
// #include <tree_layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: LevelJob;
