//! Deletes of one object and of a collection.

use std::sync::Arc;

use serde::Deserialize;
use typekube_api::Meta;
use typekube_object::{Details, Status};

use super::{Call, options};
use crate::http::reply::{self, Reply};
use crate::registry::{DeleteOptions, Deleted, Preconditions, metadata};

impl Call<'_> {
    pub(super) async fn delete(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let (options, resource) = (self.delete_options(body)?, self.served.resource());
        let key = self.served.key(&self.address.namespace, &self.address.name);
        let deleted = self.state.registry.delete(self.served, &key, &options).await;
        self.warnings.append(&mut options.warnings.lock());
        let Deleted { object, is_gone } = deleted?;
        if !is_gone || resource.returns_deleted {
            let is_accepted = !is_gone && options.orphan_dependents == Some(false);
            return self.show(if is_accepted { 202 } else { 200 }, object).await;
        }
        let uid = metadata(&object.into_value(self.served)?, "uid").to_owned();
        let about = Details { uid, ..Details::of(resource, &self.address.name) };
        Ok(reply::value(200, &Status::success(&about), self.presenter.encoding))
    }

    /// Replies with the objects as they were.
    pub(super) async fn delete_collection(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let (listing, options) = (self.listing().await?, self.delete_options(body)?);
        let outcome = self.state.registry.delete_all(self.served, listing.paths, &options).await;
        self.warnings.append(&mut options.warnings.lock());
        outcome?;
        self.presenter.list(listing.metadata, &listing.records)
    }

    /// They are in the body or, if there is none, in the query.
    fn delete_options(&self, body: &[u8]) -> Result<DeleteOptions, Status> {
        let text = |name| self.query.get(name).map(str::to_owned);
        let options = match body {
            [] => DeleteOptions {
                grace_period_seconds: self.query.integer("gracePeriodSeconds")?,
                preconditions: Some(Preconditions {
                    uid: text("uid"),
                    resource_version: text("resourceVersion"),
                }),
                orphan_dependents: self.query.flag("orphanDependents"),
                propagation_policy: text("propagationPolicy"),
                dry_run: Some(self.query.all("dryRun").map(str::to_owned).collect()),
                ..DeleteOptions::default()
            },
            _ => {
                let document = self.decode(body, &Meta::DeleteOptions.definition());
                DeleteOptions::deserialize(document.map_err(Status::bad_request)?.value)
                    .map_err(Status::bad_request)?
            }
        };
        let stages: Vec<_> = options.dry_run.iter().flatten().map(String::as_str).collect();
        let mut faults = options.faults();
        faults.extend(options::dry_run_fault(&stages));
        options::refuse("DeleteOptions", faults)?;
        let (user, is_of_collection) = (Some(Arc::clone(self.user)), self.address.name.is_empty());
        Ok(DeleteOptions { user, is_of_collection, ..options })
    }
}
