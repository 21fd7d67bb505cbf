//! The two programs that controller-runtime's envtest starts.

pub mod etcd;
mod flags;
pub mod kube_apiserver;
