//! The options that describe a world, and the summary of a run. The command line and the web page share them.

mod numbers;
mod summary;
mod world;

pub use life_sim::source::parse_count;
pub use numbers::{parse_density, parse_positive, parse_real, parse_side, parse_size};
pub use summary::Summary;
pub use world::{FolderArgs, WorldArgs, option_mistake, parse_field, parse_setting, welcome};
