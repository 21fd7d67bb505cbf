//! Acting as another user, by the `Impersonate-` headers.

use hyper::HeaderMap;
use hyper::header::HeaderValue;
use percent_encoding::percent_decode_str;
use typekube_object::Status;

use super::user::service_account_of;
use super::{Authorizer, Question, User};

const AUTHENTICATION_GROUP: &str = "authentication.k8s.io";

impl Authorizer {
    /// The user that a request asks to be, if any. The caller needs leave for each part of it.
    pub fn impersonate(&self, caller: &User, headers: &HeaderMap) -> Result<Option<User>, Status> {
        let Some(mut user) = asked(headers) else { return Ok(None) };
        if user.name.is_empty() {
            let message = "a group, a uid or an extra was requested without impersonating a user";
            return Err(Status::internal(message));
        }
        let part = |group, resource, name| Question {
            verb: "impersonate",
            group,
            resource,
            name,
            ..Question::default()
        };
        let account = service_account_of(&user.name);
        let who = match account {
            Some((namespace, name)) => Question { namespace, ..part("", "serviceaccounts", name) },
            None => part("", "users", &user.name),
        };
        let groups = user.groups.iter().map(|group| part("", "groups", group));
        let extras = user.extra.iter().flat_map(|(subresource, values)| {
            let extras = values.iter().map(|value| part(AUTHENTICATION_GROUP, "userextras", value));
            extras.map(|extra| Question { subresource, ..extra })
        });
        let uid = (!user.uid.is_empty()).then(|| part(AUTHENTICATION_GROUP, "uids", &user.uid));
        for part in [who].into_iter().chain(groups).chain(extras).chain(uid) {
            self.check(caller, &part)?;
        }

        if let Some((namespace, name)) = account.filter(|_| user.groups.is_empty()) {
            user.groups = User::service_account(namespace, name).groups;
        }
        Ok(Some(user.known()))
    }
}

fn asked(headers: &HeaderMap) -> Option<User> {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let mut user = User::default();
    for (header, value) in headers {
        let Some(part) = header.as_str().strip_prefix("impersonate-") else { continue };
        match (part, part.strip_prefix("extra-")) {
            ("user", _) if user.name.is_empty() => user.name = text(value),
            ("uid", _) if user.uid.is_empty() => user.uid = text(value),
            ("group", _) => user.groups.push(text(value)),
            (_, Some(key)) => {
                let key = percent_decode_str(key).decode_utf8_lossy().into_owned();
                user.extra.entry(key).or_default().push(text(value));
            }
            _ => {}
        }
    }
    (user != User::default()).then_some(user)
}
