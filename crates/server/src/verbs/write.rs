//! Creates, updates and patches.

use serde_json::Value;
use typekube_object::patch::{self, Patch};
use typekube_object::{Document, Manager, Operation, Reason, Status, decode, protobuf};

use super::{Call, options};
use crate::http::media::{PROTOBUF, YAML};
use crate::http::reply::Reply;
use crate::http::router;
use crate::registry::{Intent, Requester};

impl Call<'_> {
    pub(super) async fn create(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let mut intent = self.intent("CreateOptions", Operation::Update)?;
        let document = self.document(body)?;
        if !intent.subresource.is_empty() {
            return Err(router::method_not_allowed());
        }
        let created = self.state.registry.create(self.served, document, &mut intent).await;
        self.warnings.extend(intent.warnings);
        self.show(201, created?).await
    }

    pub(super) async fn update(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let mut intent = self.intent("UpdateOptions", Operation::Update)?;
        let (registry, document) = (&self.state.registry, self.document(body)?);
        let may_create =
            self.served.strategy.rules().creates_on_update && intent.subresource.is_empty();
        let outcome =
            match registry.update(self.served, &mut intent, |_| Ok(document.clone())).await {
                Ok(Some(updated)) => Ok((200, updated)),
                Ok(None) if may_create => registry
                    .create(self.served, document, &mut intent)
                    .await
                    .map(|created| (201, created)),
                // A body that makes no sense is reported before a missing object.
                Ok(None) if intent.subresource.is_empty() => {
                    let refusal = registry.check_body(self.served, document, &mut intent).err();
                    Err(refusal.unwrap_or_else(|| self.not_found()))
                }
                Ok(None) => Err(self.not_found()),
                Err(status) => Err(status),
            };
        self.warnings.extend(intent.warnings);
        let (code, object) = outcome?;
        self.show(code, object).await
    }

    pub(super) async fn patch(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let Some(ty) = patch::Type::of_media_type(self.content_type) else {
            return self.apply(body).await;
        };
        let mut intent =
            Intent { is_patch: true, ..self.intent("PatchOptions", Operation::Update)? };
        let patch = Patch::parse(ty, body);
        // A missing object is reported before a bad patch.
        let propose = |current: &Value| {
            let patch = patch.as_ref().map_err(Clone::clone)?;
            let target = match &*self.address.subresource {
                "scale" => self.served.strategy.scale_to_patch(current),
                _ => current.clone(),
            };
            Ok(patch.apply(target, &self.api.catalog, self.definition())?)
        };
        let patched = self.state.registry.update(self.served, &mut intent, propose).await;
        self.warnings.extend(intent.warnings);
        self.show(200, patched?.ok_or_else(|| self.not_found())?).await
    }

    /// Server-side apply, which creates the object if it is missing.
    async fn apply(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let operation = Operation::Apply { force: self.query.flag("force") == Some(true) };
        let mut intent = Intent { is_patch: true, ..self.intent("PatchOptions", operation)? };
        let configuration = decode::configuration(body).map_err(|why| {
            Status::bad_request(format_args!(
                "error decoding YAML: error converting YAML to JSON: {why}"
            ))
        });
        let registry = &self.state.registry;
        let outcome = loop {
            match registry.update(self.served, &mut intent, |_| configuration.clone()).await {
                Ok(Some(updated)) => break Ok((200, updated)),
                Ok(None) if intent.subresource.is_empty() => {}
                Ok(None) => break Err(self.not_found()),
                Err(status) => break Err(status),
            }
            match registry.create(self.served, configuration.clone()?, &mut intent).await {
                Err(status) if status.reason == Reason::AlreadyExists => {}
                created => break created.map(|created| (201, created)),
            }
        };
        self.warnings.extend(intent.warnings);
        let (code, object) = outcome?;
        self.show(code, object).await
    }

    /// Reads a body in the request's encoding. Protobuf needs the definition of what it holds.
    pub(super) fn decode(&self, body: &[u8], definition: &str) -> Result<Document, String> {
        match self.content_type {
            YAML => decode::yaml(body),
            PROTOBUF => protobuf::decode(body, &self.api.catalog, definition),
            _ => decode::json(body),
        }
    }

    pub(super) fn document(&self, body: &[u8]) -> Result<Document, Status> {
        self.decode(body, self.definition())
            .map_err(|error| self.served.strategy.undecodable(&error))
    }

    /// The schema of what the route exchanges.
    fn definition(&self) -> &str {
        &self.route.subresource.map_or(&self.route.resource.kind, |below| &below.kind).definition
    }

    fn not_found(&self) -> Status {
        Status::not_found(self.served.resource(), &self.address.name)
    }
}

impl<'a> Call<'a> {
    pub(super) fn intent(&self, options: &str, operation: Operation) -> Result<Intent<'a>, Status> {
        Ok(Intent {
            namespace: &self.address.namespace,
            name: &self.address.name,
            subresource: &self.address.subresource,
            requester: Some(Requester { user: self.user, query: self.query }),
            manager: Some(Manager { name: self.manager, operation }),
            is_dry_run: self.query.get("dryRun").is_some(),
            field_validation: options::check_write(options, operation, self.query)?,
            ..Intent::default()
        })
    }
}
