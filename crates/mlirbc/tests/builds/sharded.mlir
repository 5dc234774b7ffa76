// builds: jax-0.8/1.13.0
// The attributes of `sdy` bring builtin types into an artifact, and this build has no code for this one.
sdy.mesh @grid = <["rows"=2]>
func.func @main(%x: tensor<4x2xf8E5M2>) -> tensor<4x2xf8E5M2> {
  %placed = sdy.sharding_constraint %x <@grid, [{"rows"}, {}]> : tensor<4x2xf8E5M2>
  %negated = stablehlo.negate %placed : tensor<4x2xf8E5M2>
  return %negated : tensor<4x2xf8E5M2>
}
