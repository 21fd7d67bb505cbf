//! What a mutating webhook has made of an object.

use serde_json::Value;

use super::{Strategy, Write};
use crate::json::{self, text};
use crate::managed::entries;
use crate::{Status, decode};

const SPOILT_MANAGERS: &str = ".metadata.managedFields was in an invalid state after admission; \
    this could be caused by an outdated mutating admission controller; please fix your requests";

impl Strategy {
    /// Gives it its shape and its defaults again. It cannot leave the namespace that it had `before`,
    /// and malformed `managedFields` are put back.
    pub fn accept_mutated(
        &self,
        mut object: Value,
        before: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value, Status> {
        let (before, write) = (&before["metadata"], Write::default());
        self.check_kind(&mut object, &write).map_err(Status::internal)?;
        if self.resource.is_custom() {
            decode::settle_numbers(&mut object);
        }
        let managers = entries::detach(&mut object);
        self.conform(&mut object, &mut Vec::new()).map_err(Status::internal)?;
        Write { namespace: text(&before["namespace"]), ..write }
            .locate(json::field(&mut object, "metadata"))?;
        (self.rules.default)(&mut object);
        match managers.map(entries::given) {
            None => {}
            Some(Some(managers)) => entries::attach(&mut object, managers),
            Some(None) => {
                json::copy(&mut object["metadata"], before, entries::KEY);
                warnings.push(SPOILT_MANAGERS.to_owned());
            }
        }
        Ok(object)
    }
}
