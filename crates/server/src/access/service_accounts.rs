//! The tokens of service accounts. One is good until it expires, or what it is bound to goes.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::user::CREDENTIAL_ID;
use super::{SigningKey, User};
use crate::registry::metadata;
use crate::store::{Cache, Key};

/// For clocks that differ, and for an object that is being deleted.
const LEEWAY: SignedDuration = SignedDuration::from_mins(1);

pub struct Issuer {
    pub name: String,
    /// What the server calls itself in a token that is meant for it.
    pub audiences: Vec<String>,
    pub key: SigningKey,
}

/// What a token says of its holder.
#[derive(Default, Serialize, Deserialize)]
pub struct Claims {
    pub namespace: String,
    #[serde(rename = "serviceaccount")]
    pub account: Bond,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<Bond>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<Bond>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Bond>,
}

/// An object that a token does not outlive.
#[derive(Default, Serialize, Deserialize)]
pub struct Bond {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub uid: String,
}

/// The names are those of RFC 7519.
#[derive(Serialize, Deserialize)]
struct Token {
    aud: Vec<String>,
    exp: i64,
    iat: i64,
    iss: String,
    #[serde(default)]
    jti: String,
    #[serde(rename = "kubernetes.io")]
    claims: Claims,
    nbf: i64,
    sub: String,
}

impl Issuer {
    pub fn issue(
        &self,
        claims: Claims,
        audiences: Vec<String>,
        expiry: Timestamp,
    ) -> Option<String> {
        let now = Timestamp::now().as_second();
        let token = Token {
            aud: audiences,
            exp: expiry.as_second(),
            iat: now,
            iss: self.name.clone(),
            jti: uuid::Uuid::new_v4().to_string(),
            nbf: now,
            sub: User::service_account(&claims.namespace, &claims.account.name).name,
            claims,
        };
        self.key.sign(&serde_json::to_vec(&token).ok()?)
    }

    /// A token's user and those of the wanted audiences that it has, or why it is no longer good.
    /// It is `None` for what is not one of our tokens.
    pub fn holder(
        &self,
        token: &str,
        wanted: &[String],
        cache: &Cache,
    ) -> Option<Result<(User, Vec<String>), String>> {
        let token: Token = serde_json::from_slice(&self.key.verify(token)?).ok()?;
        (token.iss == self.name).then(|| token.holder(wanted, cache))
    }
}

impl Token {
    fn holder(self, wanted: &[String], cache: &Cache) -> Result<(User, Vec<String>), String> {
        let shared: Vec<_> = wanted.iter().filter(|one| self.aud.contains(one)).cloned().collect();
        if shared.is_empty() {
            let [own, wanted] = [&self.aud, wanted].map(super::rule::quoted);
            return Err(format!(
                "token audiences {own} is invalid for the target audiences {wanted}"
            ));
        }
        let lately = Timestamp::now() - LEEWAY;
        if self.exp < lately.as_second() {
            return Err("service account token has expired".into());
        }
        let Claims { namespace, account, pod, secret, node } = &self.claims;
        let bonds = [
            ("serviceaccounts", &**namespace, Some(account)),
            ("secrets", namespace, secret.as_ref()),
            ("pods", namespace, pod.as_ref()),
            // A pod's node is only for information.
            ("nodes", "", node.as_ref().filter(|_| pod.is_none())),
        ];
        for (collection, namespace, bond) in bonds {
            bond.map_or(Ok(()), |bond| bond.check(collection, namespace, lately, cache))?;
        }

        let mut user =
            User { uid: account.uid.clone(), ..User::service_account(namespace, &account.name) };
        for (kind, bond) in [("pod", pod), ("node", node)] {
            let parts = bond.iter().flat_map(|bond| [("name", &bond.name), ("uid", &bond.uid)]);
            for (part, value) in parts.filter(|(_, value)| !value.is_empty()) {
                let key = format!("authentication.kubernetes.io/{kind}-{part}");
                user.extra.insert(key, vec![value.clone()]);
            }
        }
        user.extra.insert(CREDENTIAL_ID.into(), vec![format!("JTI={}", self.jti)]);
        Ok((user.known(), shared))
    }
}

impl Bond {
    fn check(
        &self,
        collection: &str,
        namespace: &str,
        lately: Timestamp,
        cache: &Cache,
    ) -> Result<(), String> {
        const INVALIDATED: &str = "service account token has been invalidated";
        let record = cache.get(&Key::new(&collection.into(), namespace, &self.name));
        let object = record.and_then(|record| record.object.decode_metadata(record.revision).ok());
        let object = object.ok_or_else(|| match collection {
            "serviceaccounts" => format!("serviceaccounts {:?} not found", self.name),
            _ => INVALIDATED.to_owned(),
        })?;
        let has_gone =
            metadata(&object, "deletionTimestamp").parse().is_ok_and(|at: Timestamp| at < lately);
        if has_gone || metadata(&object, "uid") != self.uid {
            Err(INVALIDATED.into())
        } else {
            Ok(())
        }
    }
}
