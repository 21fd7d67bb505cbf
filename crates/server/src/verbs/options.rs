//! The options that several verbs share, and their refusals.

use typekube_object::field::{FieldError, Path};
use typekube_object::{
    Cause, Details, FieldValidation, Manager, Operation, Reason, Selector, Status,
};

use super::Call;
use crate::api::Served;
use crate::http::query::{self, Query};
use crate::store::{Cache, Key, Record, Revision};

pub const EXACT: &str = "Exact";
const NOT_OLDER_THAN: &str = "NotOlderThan";

/// The objects that a list, a watch or a delete is about.
pub struct Selection {
    /// What their paths in the store start with.
    pub prefix: String,
    /// The whole of the path, if the request's own path names an object.
    only: Option<String>,
    selector: Selector,
}

impl Selection {
    pub fn of(call: &Call) -> Result<Self, Status> {
        let fields = call.query.text("fieldSelector");
        let selector = call.served.strategy.selector(call.query.text("labelSelector"), fields)?;
        let (namespace, name) = (&*call.address.namespace, &*call.address.name);
        if !name.is_empty() && !fields.is_empty() && selector.name() != Some(name) {
            return Err(Status::bad_request(
                "fieldSelector metadata.name doesn't match requested name",
            ));
        }
        Ok(Self {
            prefix: if namespace.is_empty() { String::new() } else { format!("{namespace}/") },
            only: (!name.is_empty()).then(|| call.served.key(namespace, name).path.to_string()),
            selector,
        })
    }

    /// Whether it takes every object that has its prefix.
    pub fn is_whole(&self) -> bool {
        self.only.is_none() && self.selector.is_empty()
    }

    /// Whether an object's place leaves it in the running.
    pub fn may_hold(&self, path: &str) -> bool {
        path.starts_with(&self.prefix)
            && self.only.as_ref().is_none_or(|only| only == path)
            && self.selector.name().is_none_or(|only| only == Key::split(path).1)
    }

    /// Reads as little of the object as it can.
    pub fn holds(&self, served: &Served, path: &str, record: &Record) -> Result<bool, Status> {
        if !self.may_hold(path) {
            return Ok(false);
        }
        Ok(self.selector.is_empty()
            || self.selector.matches(&match self.selector.needs_only_metadata() {
                true => record.object.decode_metadata(record.revision)?,
                false => served.read(record)?,
            }))
    }
}

/// The parameter `resourceVersion`. It is 0 if any will do.
pub fn revision(query: &Query) -> Result<Revision, Status> {
    match query.text("resourceVersion") {
        "" => Ok(0),
        text => text.parse().map_err(|cause| {
            let fault = FieldError::invalid(
                "resourceVersion",
                text,
                query::unparsed("ParseUint", text, &cause),
            );
            Status::bad_request(format_args!("invalid resource version: {fault}"))
        }),
    }
}

/// Refuses a revision that is still to come. Clients know this refusal by its cause.
pub fn check_reached(revision: Revision, cache: &Cache) -> Result<(), Status> {
    let current = cache.revision();
    if revision <= current {
        return Ok(());
    }
    let message = "Too large resource version".to_owned();
    let status = Status::new(
        Reason::Timeout,
        format_args!("Timeout: {message}: {revision}, current: {current}"),
    );
    let causes = vec![Cause { reason: "ResourceVersionTooLarge", message, ..Cause::default() }];
    Err(status.with(Details { causes, retry_after_seconds: Some(1), ..Details::default() }))
}

/// Refuses list options that do not go together.
pub fn check_list(query: &Query, is_watch: bool) -> Result<(), Status> {
    const MATCH: &str = "resourceVersionMatch";
    let (version, matching) = (query.text("resourceVersion"), query.text(MATCH));
    let (has_match, streams) = (!matching.is_empty(), query.flag("sendInitialEvents").is_some());
    let forbid = |applies: bool, field, why| applies.then(|| FieldError::forbidden(field, why));
    let unsupported = |known: &[&str]| {
        (has_match && !known.contains(&matching))
            .then(|| FieldError::not_supported(MATCH, matching, known))
    };
    let continued = forbid(
        has_match && !query.text("continue").is_empty(),
        MATCH,
        "resourceVersionMatch is forbidden when continue is provided",
    );
    let faults = match is_watch {
        true => vec![
            forbid(
                streams && matching != NOT_OLDER_THAN,
                MATCH,
                "sendInitialEvents requires setting resourceVersionMatch to NotOlderThan",
            ),
            forbid(
                has_match && !streams,
                MATCH,
                "resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided",
            ),
            unsupported(&[NOT_OLDER_THAN]),
            continued,
        ],
        false => vec![
            forbid(
                has_match && version.is_empty(),
                MATCH,
                "resourceVersionMatch is forbidden unless resourceVersion is provided",
            ),
            continued,
            unsupported(&[EXACT, NOT_OLDER_THAN, ""]),
            forbid(
                matching == EXACT && version == "0",
                MATCH,
                r#"resourceVersionMatch "exact" is forbidden for resourceVersion "0""#,
            ),
            forbid(streams, "sendInitialEvents", "sendInitialEvents is forbidden for list"),
        ],
    };
    refuse("ListOptions", faults.into_iter().flatten().collect())
}

/// Refuses bad options of a create, an update or a patch, and gives the way to validate fields.
pub fn check_write(
    kind: &str,
    operation: Operation,
    query: &Query,
) -> Result<FieldValidation, Status> {
    let (mut faults, manager) = (Vec::new(), query.text("fieldManager"));
    if operation != Operation::Update {
        if manager.is_empty() {
            faults.push(FieldError::required("fieldManager", "is required for apply patch"));
        }
    } else if kind == "PatchOptions" && query.get("force").is_some() {
        faults.push(FieldError::forbidden("force", "may not be specified for non-apply patch"));
    }
    Manager::check_name(manager, Path::new("fieldManager"), &mut faults);
    faults.extend(dry_run_fault(&query.all("dryRun").collect::<Vec<_>>()));
    let validation = match query.text("fieldValidation") {
        "Ignore" => FieldValidation::Ignore,
        "Strict" => FieldValidation::Strict,
        "" | "Warn" => FieldValidation::Warn,
        other => {
            let known = ["", "Ignore", "Strict", "Warn"];
            faults.push(FieldError::not_supported("fieldValidation", other, &known));
            FieldValidation::Warn
        }
    };
    refuse(kind, faults).map(|()| validation)
}

pub fn dry_run_fault(stages: &[&str]) -> Option<FieldError> {
    let is_known = stages.iter().all(|stage| *stage == "All");
    (!is_known).then(|| FieldError::not_supported("dryRun", stages, &["All"]))
}

/// Refuses options of a kind, if they have faults.
pub fn refuse(kind: &str, faults: Vec<FieldError>) -> Result<(), Status> {
    if faults.is_empty() {
        Ok(())
    } else {
        Err(Status::invalid_as("meta.k8s.io", kind, "", &faults))
    }
}
