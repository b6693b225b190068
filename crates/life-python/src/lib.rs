//! `life._native`: the compiled half of the Python package, which `python/life/` wraps and `docs/python.md` describes.
//!
//! Arrays cross as bytes, so this half needs no NumPy.

mod columns;
mod errors;
mod open;
mod past;
mod signals;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
