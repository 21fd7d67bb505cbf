//! A schema that markers are still being applied to.

use std::sync::Arc;

use typekube_api::{Schema, SchemaType};

/// The schema of one written type. Markers go on `own`, beside the named type that it uses.
#[derive(Default)]
pub struct Draft {
    pub own: Schema,
    pub target: Option<Target>,
    /// The items of a slice that is written out here.
    pub items: Option<Box<Draft>>,
}

/// The schema of a named type.
#[derive(Clone, Default)]
pub struct Target {
    /// As it goes under `allOf`.
    pub schema: Arc<Schema>,
    /// What that comes to, for judging the markers beside it.
    pub flat: Arc<Schema>,
}

impl From<Schema> for Draft {
    fn from(own: Schema) -> Self {
        Self { own, ..Self::default() }
    }
}

impl Draft {
    /// The JSON type of the value.
    pub fn ty(&self) -> Option<SchemaType> {
        self.own.ty.or_else(|| self.target.as_ref()?.flat.ty)
    }

    pub fn is_int_or_string(&self) -> bool {
        self.own.int_or_string
            || self.target.as_ref().is_some_and(|target| target.flat.int_or_string)
    }

    /// The items of the list. Those of a named slice are moved here from its schema.
    pub fn items_mut(&mut self) -> Option<&mut Draft> {
        if let (None, Some(target)) = (&self.items, &mut self.target) {
            let mut list = Schema::clone(&target.flat);
            self.items = Some(Box::new(Schema::clone(&*list.items.take()?).into()));
            target.schema = Arc::new(list);
        }
        self.items.as_deref_mut()
    }

    pub fn finish(self) -> Schema {
        let Self { mut own, target, items } = self;
        own.items = items.map(|items| Arc::new(items.finish())).or(own.items);
        let Some(target) = target else { return own };
        // Merging drops these four, so they go on the outside: the field's, or else the type's.
        let mut named = Schema { origin: own.origin, ..Schema::clone(&target.schema) };
        let text = |own: &mut String, named: &mut String| {
            std::mem::take(if own.is_empty() { named } else { own })
        };
        Schema {
            description: text(&mut own.description, &mut named.description),
            title: text(&mut own.title, &mut named.title),
            example: own.example.take().or(named.example.take()),
            external_docs: own.external_docs.take().or(named.external_docs.take()),
            origin: own.origin,
            all_of: vec![named, own],
            ..Schema::default()
        }
    }
}
