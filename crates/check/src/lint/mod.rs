//! Mistakes in one API, and its departures from Kubernetes' conventions.
//!
//! Each file of `mistakes/` and `conventions/` is one rule: its text, its examples and its check.

mod baseline;
mod conventions;
mod edit;
mod finding;
mod mistakes;
mod refusal;
mod rule;
mod run;
mod silence;
mod subject;
mod surface;
mod types;
mod zero;

pub use baseline::Baseline;
pub use edit::fixed_files;
pub use finding::Finding;
pub use rule::{Group, Rule};
pub use run::Lint;
