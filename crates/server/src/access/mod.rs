//! Who is asking, and what they may do: certificates and tokens, then roles and bindings.

mod authentication;
mod authorization;
mod bootstrap;
mod certificate;
mod escalation;
mod impersonation;
mod jwt;
mod policy;
mod question;
mod rule;
mod service_accounts;
#[cfg(test)]
mod tests;
mod user;

pub use authentication::{Authenticator, Certificate};
pub use authorization::{Authorizer, Mode};
pub use jwt::SigningKey;
pub use question::Question;
pub use service_accounts::{Bond, Claims, Issuer};
pub use user::User;

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";
const ROLES: &str = "roles.rbac.authorization.k8s.io";
const CLUSTER_ROLES: &str = "clusterroles.rbac.authorization.k8s.io";
const BINDINGS: &str = "rolebindings.rbac.authorization.k8s.io";
const CLUSTER_BINDINGS: &str = "clusterrolebindings.rbac.authorization.k8s.io";
