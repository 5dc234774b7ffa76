// builds: iree-3.0 jax-0.4 jax-0.6 jax-0.8
// No one profile has `func` as these builds do and StableHLO too.
func.func @main(%x: tensor<3xf32>) -> tensor<2x3xi1> {
  %rows = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %same = stablehlo.compare EQ, %rows, %rows : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return %same : tensor<2x3xi1>
}
