//! The Common Expression Language, as kube-apiserver 1.34 checks, prices and runs it.
//!
//! [`Program::compile`] takes an expression through `syntax`, `check` and `cost`, and leaves a plan.
//! [`Program::run`] walks that plan over borrowed JSON, which a [`Shape`] gives its types.

mod check;
mod condition;
mod cost;
mod issues;
mod library;
mod program;
mod run;
mod shape;
mod syntax;
mod types;
mod value;

pub use condition::Condition;
pub use cost::Unbounded;
pub use program::{Answer, Argument, Expected, Failure, Program, Refusal, Run, Variable};
pub use shape::Shape;

#[cfg(test)]
mod tests;
