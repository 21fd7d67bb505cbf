//! A Kubernetes API server for a catalog: HTTP, authentication, storage and watches. It is the only
//! async code in typekube, and keeps that to itself.
//!
//! A request passes from `http`, which finds its route, to one of the `verbs`. Those read the
//! `store` directly, and write through the `registry`. What is not about objects goes to
//! `discovery` or the `explorer`.

mod api;
mod credentials;
mod data_dir;
mod discovery;
mod encoded;
mod error;
mod explorer;
mod http;
mod registry;
mod server;
mod store;
mod verbs;

pub use data_dir::make_private_folder;
pub use error::Error;
pub use registry::Given;
pub use server::{Foundation, Server};
