//! A Kubernetes API server for a catalog: HTTP, authentication, storage and watches. It is the only
//! async code in typekube, and keeps that to itself.
//!
//! A request passes from `http`, which asks `access` and finds its route, to one of the `verbs`. Those
//! read the `store` directly, and write through the `registry`. What is not about objects goes to
//! `discovery` or the `explorer`. Beside the requests runs the `collector` of garbage.

mod access;
mod api;
mod collector;
mod credentials;
mod curator;
mod data_dir;
mod discovery;
mod encoded;
mod error;
mod explorer;
mod http;
mod mirror;
mod operation;
mod placeholder;
mod registry;
mod security;
mod server;
mod store;
mod verbs;
mod versions;
mod webhooks;

pub use access::{Mode, User};
pub use credentials::Identity;
pub use curator::Curator;
pub use data_dir::make_private_folder;
pub use error::Error;
pub use operation::Operation;
pub use placeholder::stand_in_for_etcd;
pub use registry::Given;
pub use security::Security;
pub use server::{Foundation, Server, Storage};
pub use store::EtcdCluster;
