//! The one function of the C maths library that the program needs, for the progress bar's estimate.
//!
//! With it defined here the linker leaves that library out. Loading it takes a fifteenth of the time that converting a
//! small file does.

// SAFETY: This is the C library's function, with its signature and its results.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
