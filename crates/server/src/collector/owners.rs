//! The three propagation policies: what an object's owners mean for it, and it for its dependents.

use serde_json::Value;
use typekube_api::crd::Scope;
use typekube_object::Status;

use super::graph::{references, uid_of};
use super::look::{Look, Subject};
use crate::registry::{FOREGROUND, ORPHAN, finalizers, is_terminating, metadata};
use crate::store::Key;

const COLLECTOR: &str = "generic-garbage-collector";

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Alive,
    /// It is being deleted in the foreground.
    Waiting,
    Gone,
}

impl Look {
    pub(super) async fn settle_ownership(&self, subject: Subject<'_>) -> Result<(), Status> {
        let uid = metadata(subject.object, "uid");
        if !is_terminating(subject.object) {
            self.follow_owners(subject).await
        } else if has(subject.object, ORPHAN) {
            for key in &self.dependents {
                self.orphan(key, uid).await?;
            }
            self.release(subject, ORPHAN).await
        } else if has(subject.object, FOREGROUND) && !self.is_blocked {
            self.release(subject, FOREGROUND).await
        } else {
            Ok(())
        }
    }

    /// An object goes with the last of its owners.
    async fn follow_owners(&self, subject: Subject<'_>) -> Result<(), Status> {
        let (object, references) = (subject.object, references(subject.object));
        let owners: Option<Vec<_>> =
            references.iter().map(|one| self.owner(one, subject.key)).collect();
        // While one owner cannot be looked up, nothing is known to be garbage.
        let Some(owners) = owners.filter(|owners| owners.iter().any(|&one| one != Owner::Alive))
        else {
            return Ok(());
        };
        if owners.contains(&Owner::Alive) {
            let lost = references.iter().zip(owners).filter(|(_, owner)| *owner != Owner::Alive);
            return self
                .disown(subject, &lost.map(|(one, _)| uid_of(one)).collect::<Vec<_>>())
                .await;
        }
        let policy = if owners.contains(&Owner::Waiting) && !self.dependents.is_empty() {
            // If a dependent is waiting too, they may form a ring, in which one must give way.
            let is_blocking = references.iter().any(|one| one["blockOwnerDeletion"] == true);
            if is_blocking
                && self
                    .dependents
                    .iter()
                    .any(|key| self.metadata(key).is_some_and(|one| is_waiting(&one)))
            {
                return self.edit(subject, "", COLLECTOR, unblock).await;
            }
            "Foreground"
        } else if has(object, ORPHAN) {
            "Orphan"
        } else if has(object, FOREGROUND) {
            "Foreground"
        } else {
            "Background"
        };
        self.delete(subject, policy, COLLECTOR).await
    }

    /// `None` for a kind that is unknown, or that has namespaces when its dependent has none.
    fn owner(&self, reference: &Value, dependent: &Key) -> Option<Owner> {
        let text = |name: &str| reference[name].as_str().unwrap_or_default();
        let home = self.kinds.home(text("apiVersion"), text("kind"))?;
        let (namespace, _) = Key::split(&dependent.path);
        if home.scope == Scope::Namespaced && namespace.is_empty() {
            return None;
        }
        // An edit of a kind's scope or plural leaves its objects where they were.
        let places = home.collections.iter().flat_map(|collection| {
            [namespace, ""].map(|namespace| Key::new(collection, namespace, text("name")))
        });
        let mut namesakes = places.filter_map(|key| self.metadata(&key));
        Some(match namesakes.find(|one| metadata(one, "uid") == text("uid")) {
            Some(owner) if is_waiting(&owner) => Owner::Waiting,
            Some(_) => Owner::Alive,
            None => Owner::Gone,
        })
    }

    async fn orphan(&self, key: &Key, owner: &str) -> Result<(), Status> {
        let found = self.kinds.served(&key.resource).zip(self.metadata(key));
        let Some((served, object)) = found else { return Ok(()) };
        self.disown(Subject { served, key, object: &object }, &[owner]).await
    }

    async fn disown(&self, subject: Subject<'_>, owners: &[&str]) -> Result<(), Status> {
        let change = |object: &mut Value| {
            retain(object, "/metadata/ownerReferences", |one| !owners.contains(&uid_of(one)));
        };
        self.edit(subject, "", COLLECTOR, change).await
    }

    async fn release(&self, subject: Subject<'_>, finalizer: &str) -> Result<(), Status> {
        let change =
            |object: &mut Value| retain(object, "/metadata/finalizers", |one| one != finalizer);
        self.edit(subject, "", COLLECTOR, change).await
    }
}

fn has(object: &Value, finalizer: &str) -> bool {
    finalizers(object).any(|own| own == finalizer)
}

fn is_waiting(object: &Value) -> bool {
    is_terminating(object) && has(object, FOREGROUND)
}

fn unblock(object: &mut Value) {
    let references = object.pointer_mut("/metadata/ownerReferences").and_then(Value::as_array_mut);
    for reference in
        references.into_iter().flatten().filter(|one| one["blockOwnerDeletion"] == true)
    {
        reference["blockOwnerDeletion"] = false.into();
    }
}

pub fn retain(object: &mut Value, list: &str, stays: impl Fn(&Value) -> bool) {
    if let Some(Value::Array(items)) = object.pointer_mut(list) {
        items.retain(stays);
    }
}
