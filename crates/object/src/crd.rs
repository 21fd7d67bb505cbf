//! CustomResourceDefinitions as objects. Their strategy defaults and checks them, and gives them
//! their status: what it returns is established.

use serde::Deserialize;
use serde_json::Value;
use typekube_api::crd::Crd;

use crate::Status;

/// What a CRD object defines.
pub fn read(object: &Value) -> Result<Crd, Status> {
    Crd::deserialize(object).map_err(Status::bad_request)
}
