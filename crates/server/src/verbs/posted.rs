//! Posts that ask for something, and store no object of their own.

use std::sync::Arc;

use serde_json::Value;
use typekube_api::Resource;
use typekube_object::{Operation, Status, Strategy, Write};

use super::{Call, reviews};
use crate::http::reply::{self, Reply};
use crate::registry::Intent;
use crate::webhooks;

#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    Review,
    Token,
    /// A binding or an eviction.
    OfPod,
}

impl Call<'_> {
    pub(super) fn asked(&self) -> Option<Asked> {
        match (&*self.served.collection, &*self.address.subresource) {
            ("bindings", _) | ("pods", "binding" | "eviction") => Some(Asked::OfPod),
            ("serviceaccounts", "token") => Some(Asked::Token),
            _ => reviews::is_review(self.served).then_some(Asked::Review),
        }
    }

    pub(super) async fn answer_post(&mut self, asked: Asked, body: &[u8]) -> Result<Reply, Status> {
        let intent = self.intent("CreateOptions", Operation::Update)?;
        let mut posted = self.accept_post(body, &intent)?;
        let registry = &self.state.registry;
        if let Some(admission) =
            registry.admission(self.served, webhooks::Operation::Create, &intent)
        {
            posted = Box::pin(admission.pass(posted, &Value::Null, &mut self.warnings)).await?;
        }
        let answered = match asked {
            Asked::OfPod => return self.post_to_pod(&posted, intent.is_dry_run).await,
            Asked::Token => self.issue_token(posted)?,
            Asked::Review => self.review(posted)?,
        };
        Ok(reply::value(201, &answered, self.presenter.encoding))
    }

    /// It needs no name, and has no validation but that of its types.
    fn accept_post(&mut self, body: &[u8], intent: &Intent) -> Result<Value, Status> {
        let below = self.route.subresource.map(|below| {
            let resource = Resource::new(below.kind.clone(), self.served.resource().scope);
            Strategy::new(&self.api.catalog, &Arc::new(resource))
        });
        let strategy = below.as_ref().unwrap_or(&self.served.strategy);
        let Intent { namespace, subresource, manager, field_validation, .. } = *intent;
        let mut write =
            Write { namespace, subresource, manager, field_validation, ..Write::default() };
        let mut document = self.document(body)?;
        // Older clients still evict in the beta, which has the same fields.
        if subresource == "eviction" && document.value["apiVersion"] == "policy/v1beta1" {
            document.value["apiVersion"] = strategy.resource().group_version().to_string().into();
        }
        let posted = strategy.accept(document, None, &mut write);
        self.warnings.append(&mut write.warnings);
        posted
    }
}
