//! From a request's credentials to its user.

use std::sync::Arc;

use hyper::HeaderMap;
use hyper::header::AUTHORIZATION;
use subtle::ConstantTimeEq;
use typekube_object::{Reason, Status};

use super::{Issuer, User};
use crate::store::Cache;

/// What a connection's handshake showed.
#[derive(Clone)]
pub enum Certificate {
    Absent,
    Trusted(Arc<User>),
    Untrusted,
}

pub struct Authenticator {
    /// The bearer tokens that never expire, and whose they are.
    pub tokens: Vec<(String, Arc<User>)>,
    pub issuer: Issuer,
    /// Whether a caller may go without credentials.
    pub allows_anonymous: bool,
}

impl Authenticator {
    /// One good credential is enough. A caller with none but bad ones is refused, not anonymous.
    pub fn identify(
        &self,
        certificate: Certificate,
        headers: &HeaderMap,
        cache: &Cache,
    ) -> Result<Arc<User>, Status> {
        let user = match (certificate, bearer(headers)) {
            (Certificate::Trusted(user), _) => Some(user),
            (_, Some(token)) => self.holder(token, &[], cache).ok().map(|(user, _)| user),
            (Certificate::Absent, None) => self.allows_anonymous.then(|| User::anonymous().into()),
            (Certificate::Untrusted, None) => None,
        };
        user.ok_or_else(|| Status::new(Reason::Unauthorized, "Unauthorized"))
    }

    /// A token's user, and those of some audiences that it is meant for. No audiences mean the
    /// server's own.
    pub fn holder(
        &self,
        token: &str,
        audiences: &[String],
        cache: &Cache,
    ) -> Result<(Arc<User>, Vec<String>), String> {
        const INVALID: &str = "invalid bearer token";
        let own = &self.issuer.audiences;
        let wanted = if audiences.is_empty() { own } else { audiences };
        let mut lasting = self.tokens.iter();
        if let Some((_, user)) =
            lasting.find(|(known, _)| known.as_bytes().ct_eq(token.as_bytes()).into())
        {
            let shared: Vec<_> = wanted.iter().filter(|one| own.contains(one)).cloned().collect();
            return if shared.is_empty() {
                Err(INVALID.into())
            } else {
                Ok((Arc::clone(user), shared))
            };
        }
        match self.issuer.holder(token, wanted, cache).ok_or(INVALID)? {
            Ok((user, audiences)) => Ok((user.into(), audiences)),
            Err(why) => Err(format!("[{INVALID}, {why}]")),
        }
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}
