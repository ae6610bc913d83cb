const GRAVITY_STEP = -2.8f * DT;

fn advance(before: Particle, index: u32) -> Particle {
  let y0 = before.position.y;
  let v0 = before.velocity.y;
  if y0 == 0.0 && v0 == 0.0 {
    return before;
  }
  var v = exact(exact(select(v0, -0.8 * v0, y0 < 0.0 && v0 < 0.0)) + GRAVITY_STEP);
  var y = exact(y0 + exact(v * DT));
  if y0 < 0.0 && abs(v - v0) < 0.001 && abs(y - y0) < 0.001 {
    v = 0.0;
    y = 0.0;
  }
  var ball = before;
  ball.position.y = y;
  ball.velocity.y = v;
  return ball;
}
