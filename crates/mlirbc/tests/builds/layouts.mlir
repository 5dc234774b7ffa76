// builds: iree-3.0 iree-3.6 iree-3.11 iree-3.13 torch-mlir-2026.10
// Builds differ in the versions of these dialects, the properties of these ops, and which of these types are text.
func.func @gather(%table: memref<8x4xf8E4M3FN, strided<[4, 1], offset: ?>>, %row: index, %scale: f32) -> f32 {
  %value = affine.load %table[%row floordiv 2, 3] : memref<8x4xf8E4M3FN, strided<[4, 1], offset: ?>>
  %wide = arith.extf %value : f8E4M3FN to f32 loc("/home/someone/gather.py":3:9)
  %scaled = arith.mulf %wide, %scale fastmath<nnan> : f32
  %is_small = arith.cmpf olt, %scaled, %scale : f32
  cf.cond_br %is_small, ^done(%scale : f32), ^done(%scaled : f32)
^done(%result: f32):
  return %result : f32
}
