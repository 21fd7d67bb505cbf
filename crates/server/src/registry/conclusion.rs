//! The second half of a create or an update: validation, and picking what peers have left free.

use serde_json::Value;
use tokio::sync::MutexGuard;
use typekube_object::Status;

use super::{Intent, Registry, definitions};
use crate::api::Served;
use crate::store::Revision;
use crate::webhooks::Admission;

/// A write's turn among this server's, and the revision up to which it knows those of others.
type Turn<'a> = (MutexGuard<'a, ()>, Revision);

impl Registry {
    /// The object that is to be stored. Its turn, if it needs one, must be kept until then.
    pub(super) async fn conclude(
        &self,
        served: &Served,
        object: Value,
        old: Option<&Value>,
        admission: Option<&Admission<'_>>,
        intent: &mut Intent<'_>,
    ) -> Result<(Value, Option<Turn<'_>>), Status> {
        let Some(admission) = admission else {
            let turn = self.turn(served).await;
            return Ok((self.complete(served, object, old, intent)?, turn));
        };
        let draft = allocates(served).then(|| object.clone());
        let mut judged = self.complete(served, object, old, intent)?;
        let shown = [&judged, old.unwrap_or(&Value::Null)];
        let scales = (intent.subresource == "scale")
            .then(|| shown.map(|one| served.strategy.scale_to_patch(one)));
        let [new, former] = scales.as_ref().map_or(shown, <[_; 2]>::each_ref);
        Box::pin(admission.validate(new, former, &mut intent.warnings)).await?;
        let Some(draft) = draft else { return Ok((judged, None)) };

        // No turn is held during a webhook, which may hang or write a peer. So it picks again.
        let turn = self.turn(served).await;
        let mut again = Intent { warnings: Vec::new(), ..*intent };
        let mut object = self.complete(served, draft, old, &mut again)?;
        object["metadata"] = judged["metadata"].take();
        Ok((object, turn))
    }

    fn complete(
        &self,
        served: &Served,
        object: Value,
        old: Option<&Value>,
        intent: &mut Intent,
    ) -> Result<Value, Status> {
        self.check_rights(served, &object, old, intent)?;
        self.prepare(served, intent, |write| served.strategy.complete(object, old, write))
    }

    async fn turn(&self, served: &Served) -> Option<Turn<'_>> {
        let turn = allocates(served).then(|| self.allocating.lock())?.await;
        let seen = self.store.cache.revision();
        self.follow_definitions();
        Some((turn, seen))
    }
}

/// Whether its objects take what the others have left free: addresses, ports or names.
pub(super) fn allocates(served: &Served) -> bool {
    matches!(&*served.collection, "services" | definitions::COLLECTION)
}
