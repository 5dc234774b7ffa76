// builds: iree-3.6 iree-3.8
// The cases of this enum were renumbered between these two builds, whose producer strings are the same.
func.func @exchange(%slots: memref<4xi64>, %slot: index, %new: i64) -> i64 {
  %previous = memref.atomic_rmw assign %new, %slots[%slot] : (i64, memref<4xi64>) -> i64
  return %previous : i64
}
