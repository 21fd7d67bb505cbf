//! What others have to say about a write: webhooks, and the rights of whoever makes it.

use std::cell::{Cell, RefCell};

use serde_json::{Value, json};
use typekube_object::{Document, Operation as Way, Status, Write};

use super::{DeleteOptions, Intent, Registry};
use crate::access::{Question, User};
use crate::api::Served;
use crate::http::query::Query;
use crate::store::Key;
use crate::webhooks::{Admission, Attempt, Operation};

/// The client behind a write. The server's own writes have none, and pass no admission.
#[derive(Clone, Copy)]
pub struct Requester<'a> {
    pub user: &'a User,
    pub query: &'a Query,
}

impl Registry {
    /// `None` if no webhook is to hear of the create or the update.
    pub fn admission<'a>(
        &'a self,
        served: &'a Served,
        operation: Operation,
        intent: &Intent<'a>,
    ) -> Option<Admission<'a>> {
        let Requester { user, query } = intent.requester?;
        let Intent { namespace, name, subresource, .. } = *intent;
        self.webhooks.admission(|| {
            let mut options =
                if intent.is_dry_run { json!({ "dryRun": ["All"] }) } else { json!({}) };
            for key in ["fieldManager", "fieldValidation"]
                .into_iter()
                .filter(|key| !query.text(key).is_empty())
            {
                options[key] = query.text(key).into();
            }
            let (api, cache) = (self.api(), &*self.store.cache);
            Attempt { api, cache, served, user, operation, namespace, name, subresource, options }
        })
    }

    pub(super) async fn admit_deletion(
        &self,
        served: &Served,
        key: &Key,
        old: &Value,
        options: &DeleteOptions,
    ) -> Result<(), Status> {
        let Some(user) = &options.user else { return Ok(()) };
        let (namespace, name) = Key::split(&key.path);
        let admission = self.webhooks.admission(|| Attempt {
            api: self.api(),
            cache: &self.store.cache,
            served,
            user,
            operation: Operation::Delete,
            namespace,
            name: if options.is_of_collection { "" } else { name },
            subresource: "",
            options: options.to_value(),
        });
        let Some(admission) = admission else { return Ok(()) };
        let mut warnings = Vec::new();
        let outcome = Box::pin(admission.pass(Value::Null, old, &mut warnings)).await;
        options.warnings.lock().append(&mut warnings);
        outcome.map(drop)
    }

    /// Refuses what the right to make the request does not cover: a create by way of an update, and
    /// a role that gives too much.
    pub(super) fn check_rights(
        &self,
        served: &Served,
        object: &Value,
        old: Option<&Value>,
        intent: &Intent,
    ) -> Result<(), Status> {
        let Some(Requester { user, .. }) = intent.requester else { return Ok(()) };
        let Intent { namespace, name, .. } = *intent;
        if old.is_none() && !name.is_empty() {
            let (group, resource) =
                (&served.resource().group_version().group, &served.resource().plural);
            let namespace =
                if &*served.collection == super::namespaces::COLLECTION { name } else { namespace };
            let question = Question {
                verb: "create",
                group,
                resource,
                namespace,
                name,
                ..Question::default()
            };
            self.authorizer.check(user, &question)?;
        }
        self.authorizer.check_grant(user, served, name, object, old)
    }

    /// The strategy's first step. To compare the owners of other versions it may need the conversion
    /// webhook, and cannot wait: so it is run again, with one more answer each time, until it has all.
    pub(super) async fn accept(
        &self,
        served: &Served,
        document: Document,
        old: Option<&Value>,
        intent: &mut Intent<'_>,
    ) -> Result<Value, Status> {
        intent.warnings.clear();
        let Some(converter) = &served.converter else {
            return self
                .prepare(served, intent, |write| served.strategy.accept(document, old, write));
        };
        let mut answers = Vec::new();
        loop {
            let (asked, unanswered) = (Cell::new(0), RefCell::new(None));
            let outcome = self.prepare(served, intent, |write| {
                let convert = |object: &Value, to: &str| {
                    answers.get(asked.replace(asked.get() + 1)).cloned().unwrap_or_else(|| {
                        unanswered
                            .borrow_mut()
                            .get_or_insert_with(|| (object.clone(), to.to_owned()));
                        object.clone()
                    })
                };
                let mut own = Write { convert: Some(&convert), warnings: Vec::new(), ..*write };
                let outcome = served.strategy.accept(document.clone(), old, &mut own);
                write.warnings = own.warnings;
                outcome
            });
            let Some((object, to)) = unanswered.into_inner() else { return outcome };
            let converted =
                Box::pin(converter.convert(object.clone(), &to, &self.store.cache)).await;
            // Only an apply depends on who owns what.
            let is_apply = intent.manager.is_some_and(|manager| manager.operation != Way::Update);
            answers.push(if is_apply { converted? } else { converted.unwrap_or(object) });
        }
    }
}
