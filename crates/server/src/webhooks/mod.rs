//! Calls to the users' own servers: admission webhooks, and the conversion webhooks of CRDs.

mod admission;
mod configuration;
mod conversion;
mod endpoint;
mod matching;
mod review;
#[cfg(test)]
mod tests;

pub use admission::{Admission, Attempt, Operation, Webhooks};
pub use conversion::Converter;
