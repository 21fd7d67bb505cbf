//! What Go source means: its types, constants and markers, and the API that they define.
//!
//! A [`Model`] resolves nothing until it is asked, so a run loads only the packages that it reaches.
//! Its handles are cheap, and any thread may use them.

pub mod builtin;
pub mod catalog;
pub mod custom;
mod go;
pub mod markers;
pub mod prose;
mod suggest;

pub use go::{
    Basic, Constant, ConstantValue, Field, FileScope, JsonTag, Length, Method, Model, Named,
    Origins, Package, Struct, Type, TypeDecl,
};
pub use suggest::{did_you_mean, suggest};

/// The package of `TypeMeta`, `ObjectMeta` and `ListMeta`.
pub const META_V1: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";

#[cfg(test)]
mod fixture;
