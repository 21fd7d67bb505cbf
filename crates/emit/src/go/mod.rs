//! Writing Go as gofmt would lay it out.

mod alignment;

pub use alignment::{Entry, paddings};
