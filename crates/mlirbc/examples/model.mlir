func.func private @layer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %scale = arith.constant dense<2.0> : tensor<2xf32>
  %bias = arith.constant dense_resource<bias> : tensor<2xf32>
  %product = arith.mulf %x, %scale : tensor<2xf32>
  %negated = arith.negf %product : tensor<2xf32>
  %sum = arith.addf %negated, %bias : tensor<2xf32>
  return %sum : tensor<2xf32>
}

func.func @main() -> tensor<2xf32> {
  %input = arith.constant dense_resource<input> : tensor<2xf32>
  %output = call @layer(%input) : (tensor<2xf32>) -> tensor<2xf32>
  return %output : tensor<2xf32>
}

{-#
  dialect_resources: {
    builtin: {
      bias: "0x040000000000803F00000040",
      input: "0x040000000000404000008040"
    }
  }
#-}
