//! A service account's `token`: a TokenRequest is answered with a new one.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use typekube_object::field::{FieldError, Quoted};
use typekube_object::{Details, Reason, Status};

use super::Call;
use crate::access::{Bond, Claims};
use crate::http::router;
use crate::registry::metadata;

impl Call<'_> {
    /// The request with its token.
    pub(super) fn issue_token(&self, mut request: Value) -> Result<Value, Status> {
        let (namespace, issuer) = (&*self.address.namespace, &self.state.authenticator.issuer);
        let (name, named) = (&*self.address.name, metadata(&request, "name"));
        if !named.is_empty() && named != name {
            let why = "must match the service account name if specified";
            return Err(invalid(name, FieldError::invalid("metadata.name", named, why)));
        }
        let account = self.find("serviceaccounts", namespace, name)?;
        let spec = &request["spec"];
        let seconds = spec["expirationSeconds"].as_i64().unwrap_or_default();
        check_life(seconds)?;
        let audiences = Vec::deserialize(&spec["audiences"]).ok().filter(|given| !given.is_empty());
        let audiences = audiences.unwrap_or_else(|| issuer.audiences.clone());
        let mut claims =
            Claims { namespace: namespace.into(), account: bond(&account), ..Claims::default() };
        if spec["boundObjectRef"].is_object() {
            self.bind(&spec["boundObjectRef"], &mut claims)?;
        }

        let now = Timestamp::now();
        let expiry =
            now.checked_add(SignedDuration::from_secs(seconds)).map_err(Status::internal)?;
        request["metadata"]["creationTimestamp"] = format!("{now:.0}").into();
        request["metadata"]["name"] = name.into();
        request["metadata"]["uid"] = claims.account.uid.as_str().into();
        request["spec"]["audiences"] = json!(audiences);
        let token = issuer.issue(claims, audiences, expiry);
        let token = token.ok_or_else(|| Status::internal("failed to generate token"))?;
        request["status"] =
            json!({ "token": token, "expirationTimestamp": format!("{expiry:.0}") });
        Ok(request)
    }

    fn bind(&self, reference: &Value, claims: &mut Claims) -> Result<(), Status> {
        let text = |key| reference[key].as_str().unwrap_or_default();
        let (group, version) =
            text("apiVersion").split_once('/').unwrap_or(("", text("apiVersion")));
        let (kind, name, namespace) = (text("kind"), text("name"), &*self.address.namespace);
        let bound = match (group, kind) {
            ("", "Secret") => claims.secret.insert(bond(&self.find("secrets", namespace, name)?)),
            ("", "Node") => claims.node.insert(bond(&self.find("nodes", "", name)?)),
            ("", "Pod") => {
                let pod = self.find("pods", namespace, name)?;
                if pod["spec"]["serviceAccountName"] != claims.account.name {
                    return Err(Status::bad_request(format_args!(
                        "cannot bind token for serviceaccount {} to pod running with different serviceaccount name.",
                        Quoted(&claims.account.name)
                    )));
                }
                claims.node = pod["spec"]["nodeName"].as_str().map(|name| {
                    let unknown = Bond { name: name.into(), ..Bond::default() };
                    self.find("nodes", "", name).map_or(unknown, |node| bond(&node))
                });
                claims.pod.insert(bond(&pod))
            }
            _ => {
                return Err(Status::bad_request(format_args!(
                    "cannot bind token to object of type {group}/{version}, Kind={kind}"
                )));
            }
        };
        let uid = text("uid");
        if uid.is_empty() || uid == bound.uid {
            return Ok(());
        }
        let about = Details { name: name.into(), kind: kind.into(), ..Details::default() };
        let message = format!(
            "Operation cannot be fulfilled on {about}: the UID in the bound object reference ({uid}) \
             does not match the UID in record. The object might have been deleted and then recreated"
        );
        Err(Status::new(Reason::Conflict, message).with(about))
    }

    fn find(&self, plural: &str, namespace: &str, name: &str) -> Result<Value, Status> {
        let served = self.api.served(&format!("/api/v1/{plural}")).ok_or_else(router::not_found)?;
        served.read(&self.state.registry.get(served, namespace, name)?)
    }
}

fn check_life(seconds: i64) -> Result<(), Status> {
    let why = match seconds {
        ..600 => "may not specify a duration less than 10 minutes",
        600..=0x1_0000_0000 => return Ok(()),
        _ => "may not specify a duration larger than 2^32 seconds",
    };
    Err(invalid("", FieldError::invalid("spec.expirationSeconds", seconds, why)))
}

fn invalid(name: &str, fault: FieldError) -> Status {
    Status::invalid_as("authentication.k8s.io", "TokenRequest", name, &[fault])
}

fn bond(object: &Value) -> Bond {
    Bond { name: metadata(object, "name").into(), uid: metadata(object, "uid").into() }
}
