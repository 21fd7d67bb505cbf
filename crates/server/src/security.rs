//! Credentials and rules of access that are given to a server, in place of its own.

use crate::access::{Mode, User};
use crate::credentials::Identity;

/// What kube-apiserver takes from its flags. Certificates and keys are in PEM.
pub struct Security {
    /// What the server shows its clients.
    pub serving: Identity,
    /// Who signs the clients' certificates. With none, no certificate is trusted.
    pub client_authorities: Option<String>,
    /// Bearer tokens, and whose they are.
    pub tokens: Vec<(String, User)>,
    /// Whether a caller may go without credentials.
    pub allows_anonymous: bool,
    /// How requests are authorized.
    pub mode: Mode,
    /// What signs the tokens of service accounts. With none, a new key does.
    pub signing_key: Option<String>,
    /// Who issues those tokens.
    pub issuer: Option<String>,
    /// The audiences of a token that is meant for the server. With none, it is the issuer.
    pub audiences: Vec<String>,
}
