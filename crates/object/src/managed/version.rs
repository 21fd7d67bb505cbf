//! The versions in which an object's fields may be owned.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use typekube_api::{Catalog, Schema};

use super::topology::{Place, Topology};
use crate::rules::Conversion;

pub struct Version {
    pub api_version: String,
    catalog: Catalog,
    source: Source,
    conversion: Option<Conversion>,
    topology: OnceLock<Topology>,
}

/// Where a version's schema is.
pub enum Source {
    Definition(String),
    Custom(Arc<Schema>),
}

impl Version {
    pub fn new(
        api_version: String,
        catalog: &Catalog,
        source: Source,
        conversion: Option<Conversion>,
    ) -> Self {
        Self {
            api_version,
            catalog: catalog.clone(),
            source,
            conversion,
            topology: OnceLock::new(),
        }
    }

    pub(super) fn is_custom(&self) -> bool {
        matches!(self.source, Source::Custom(_))
    }

    pub(super) fn root(&self) -> Place<'_> {
        let compile = || match &self.source {
            Source::Definition(name) => Topology::built_in(&self.catalog, name),
            Source::Custom(schema) => Topology::custom(&self.catalog, schema),
        };
        self.topology.get_or_init(compile).root()
    }

    /// An object of this version with its fields where another has them. Those that the other lacks
    /// stay, so that the way back loses nothing.
    pub(super) fn convert<'a>(&self, mut object: Cow<'a, Value>, to: &Self) -> Cow<'a, Value> {
        if self.api_version != to.api_version {
            if let Some(conversion) = self.conversion {
                let whole = Value::clone(&object);
                (conversion.to_stored)(object.to_mut(), Some(&whole));
            }
            if let Some(conversion) = to.conversion {
                (conversion.from_stored)(object.to_mut());
            }
        }
        object
    }
}
