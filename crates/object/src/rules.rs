//! What a kind does beyond its schema. Each built-in kind is a row of these in `builtin`.

use serde_json::Value;

use crate::field::FieldError;
use crate::{Status, Write};

/// A kind's own rules. The hooks run in the order of their declaration, on an object that has its
/// schema's types, no unknown fields, and each field that Go always sends. `old` is absent on a create.
#[derive(Clone, Copy)]
#[allow(clippy::type_complexity)]
pub struct Rules {
    /// Fills in what is missing. It runs on every write, and on a read through another version.
    pub default: fn(object: &mut Value),
    /// Sets what the server decides, such as the first status or an allocated address. By now the
    /// status has been cleared or kept, if it has a subresource; a write to that skips this hook.
    pub prepare: fn(object: &mut Value, old: Option<&Value>, write: &Write) -> Result<(), Status>,
    /// JSON pointers to the parts whose change raises the generation. With none, there is none.
    pub generation: &'static [&'static str],
    /// What is wrong with a name, if anything.
    pub name: fn(name: &str) -> Vec<String>,
    /// Adds the faults outside `metadata`. A write to the status skips this hook.
    pub validate: fn(object: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>),
    /// Whether a create keeps the status that it is given, as a Node's does.
    pub keeps_first_status: bool,
    /// The fields of `metadata` that a write to the status leaves as they are.
    pub fixed_for_status: &'static [&'static str],
    /// Whether an update of a missing object creates it.
    pub creates_on_update: bool,
    /// Whether an update must name a resourceVersion.
    pub needs_resource_version: bool,
    /// The columns of its table, the name included. With none, it has a name and a time.
    pub columns: &'static [Column],
    /// What a field selector may name, besides the name and the namespace.
    pub fields: &'static [Field],
    /// How it is stored, if this version's fields are not those of the others.
    pub conversion: Option<Conversion>,
}

impl Rules {
    /// Those of a kind that has none of its own.
    pub(crate) const PLAIN: Self = Self {
        default: |_| {},
        prepare: |_, _, _| Ok(()),
        generation: &[],
        name: crate::names::subdomain,
        validate: |_, _, _| {},
        keeps_first_status: false,
        fixed_for_status: &[],
        creates_on_update: false,
        needs_resource_version: false,
        columns: &[],
        fields: &[],
        conversion: None,
    };
}

/// A column of a table. The one called `Name` gets the format `name`.
#[derive(Clone, Copy)]
pub struct Column {
    /// Its heading.
    pub name: &'static str,
    /// `string`, `integer` and so on.
    pub ty: &'static str,
    /// 0 is always shown, and 1 by `-o wide`.
    pub priority: i32,
    /// Its cell for an object.
    pub cell: fn(object: &Value) -> Value,
}

/// A field that can be selected by.
#[derive(Clone, Copy)]
pub struct Field {
    /// What a selector calls it.
    pub label: &'static str,
    /// A JSON pointer to it.
    pub pointer: &'static str,
    /// What it compares as when it is missing, such as `false`.
    pub absent: &'static str,
}

/// The way to and from the version that is stored. `apiVersion` is set by the caller.
#[derive(Clone, Copy)]
pub struct Conversion {
    /// The stored group.
    pub group: &'static str,
    /// The stored version.
    pub version: &'static str,
    /// `old` is what was stored before: the source of what this version cannot say.
    pub to_stored: fn(object: &mut Value, old: Option<&Value>),
    /// What is left that this version does not know is dropped afterwards.
    pub from_stored: fn(object: &mut Value),
}
