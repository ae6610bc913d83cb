/** What is allowed in a scene, and is probably a mistake. */
import { add, dot, scaled, unit, vectorAt } from '../../core/vector.js';
import { distanceTo, normalOf } from './reference-rays.js';
import type { World } from './world.js';

/** Each probe tries every triangle, so a large scene has only its first solids probed. */
const MOST_TESTS = 2e7;
const MOST_SHOWN = 3;
/** Keeps a probe off the edges and axes that built shapes line up along. */
const SKEW = [0.13, 0.07, 0.03] as const;

/** Two surfaces that face each other must agree on what lies between them. */
function clashOfMaterials(
  { scene, corners, solids, min, max }: World,
  solid: number,
  side: number,
): string | undefined {
  const materialOn = (index: number, sign: number) => {
    const { outside = scene.medium, inside = outside } = scene.solids[index];
    return (sign > 0 ? outside : inside) ?? 'vacuum';
  };
  // A filled solid is often sunk a little into what it stands on, which does no harm.
  if (side < 0 && scene.solids[solid].inside !== undefined) return undefined;
  const first = solids.indexOf(solid);
  const origin = scaled([0, 1, 2].map((corner) => vectorAt(corners, 3 * first + corner)).reduce(add), 1 / 3);
  const direction = unit(add(scaled(normalOf(corners, first), side), SKEW));
  const touching = 1e-6 * Math.max(...[...min, ...max].map(Math.abs));
  let [nearest, met] = [Infinity, -1];
  for (let triangle = 0; triangle < solids.length; triangle++) {
    const distance = distanceTo(corners, triangle, origin, direction);
    if (distance > touching && distance < nearest) [nearest, met] = [distance, triangle];
  }
  if (met < 0 || solids[met] === solid) return undefined;
  const [own, other] = [materialOn(solid, side), materialOn(solids[met], -dot(direction, normalOf(corners, met)))];
  return own === other
    ? undefined
    : `solids[${solid}] has ${own} ${side > 0 ? 'outside' : 'inside'} it, where solids[${solids[met]}] has ${other}: light takes the material of the side that it next meets, so a solid within another needs its "outside"`;
}

export function doubtsAbout(world: World): string[] {
  const { solids, surfaces } = world.scene;
  const probed = solids.some(({ inside, outside }) => (inside ?? outside) !== undefined)
    ? [...solids.keys()].slice(0, MOST_TESTS / 2 / world.solids.length)
    : [];
  const clashes = probed.flatMap(
    (solid) => clashOfMaterials(world, solid, 1) ?? clashOfMaterials(world, solid, -1) ?? [],
  );
  const unread = solids.findIndex(({ surface, channel }) => {
    const own = surface === undefined ? {} : surfaces[surface];
    return 'detect' in own && own.detect !== 0 && channel === undefined;
  });
  return [
    ...clashes.slice(0, MOST_SHOWN),
    ...(unread >= 0 && world.channelCount > 0
      ? [`solids[${unread}] detects but has no channel, so its photons are no hits`]
      : []),
  ];
}
