//! Walking two schemas of one kind side by side.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use typekube_api::{Additional, Kind};

use super::change::Found;
use super::node::Node;
use super::patterns::Patterns;
use super::{Rule, keywords, protobuf, validation};

/// What every object has, whether or not its schema says so.
const STANDARD: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Breadth first, and each pair of definitions once: a recursive type ends, and a shared one is
/// reported at its shortest path.
pub fn compare(roots: [Node; 2], kinds: [&Kind; 2], found: &mut Found) {
    let mut walk = Walk { pending: VecDeque::new(), patterns: Patterns::default() };
    let (mut seen, mut kinds) = (FxHashSet::default(), Some(kinds));
    walk.pending.push_back((found.path.to_owned(), roots));
    while let Some((path, [old, new])) = walk.pending.pop_front() {
        let mut found = found.at(&path, old.origin, new.origin);
        let root = kinds.take().map(|kinds| kinds.map(|kind| Some(kind.definition.as_str())));
        if !keywords::compare(&old, &new, &mut found) {
            continue;
        }
        validation::compare(&old, &new, &mut walk.patterns, &mut found);
        let definitions = match root.unwrap_or([old.definition(), new.definition()]) {
            [Some(was), Some(is)] => Some([was.to_owned(), is.to_owned()]),
            _ => None,
        };
        if definitions.clone().is_some_and(|pair| !seen.insert(pair)) {
            continue;
        }
        walk.fields(&old, &new, root.is_some(), &mut found);
        if let Some(definitions) = &definitions {
            protobuf::compare([&old, &new], definitions, &mut found);
        }
        let elements = [old.element(), new.element()];
        if elements.iter().all(|element| !element.parts.is_empty()) {
            walk.pending.push_back((format!("{path}[]"), elements));
        }
    }
}

struct Walk<'a> {
    pending: VecDeque<(String, [Node<'a>; 2])>,
    patterns: Patterns<'a>,
}

impl<'a> Walk<'a> {
    fn fields(&mut self, old: &Node<'a>, new: &Node<'a>, is_root: bool, found: &mut Found) {
        let (had, has) = (old.field_names(), new.field_names());
        let (needed, needs) = (old.required(), new.required());
        for &name in had.iter().chain(&has).chain(&needs).collect::<IndexSet<_>>() {
            let (was, is) = (old.field(name), new.field(name));
            let presence = (had.contains(name), has.contains(name));
            let is_alike = presence == (true, true) && old.is_custom == new.is_custom;
            if (is_root || new.has(|part| part.embedded_resource))
                && STANDARD.contains(&name)
                && !is_alike
            {
                continue;
            }
            let path = format!("{}.{name}", found.path);
            let origin = if presence.1 { is.origin } else { new.declaration() };
            let old_origin = if presence.0 { was.origin } else { Default::default() };
            let mut found = found.at(&path, old_origin, origin);
            // The server fills a default in before it looks for what is required.
            let is_demanded = needs.contains(name) && is.default().is_none();
            let is_new_demand = is_demanded && !(needed.contains(name) && was.default().is_none());
            match presence {
                (true, false) if keeps_unknown_fields(new) => {
                    found.safe("is no longer declared, but is kept")
                }
                (true, false) => found.breaks(Rule::RemovedField, "was removed"),
                (false, true) if is_new_demand => {
                    found.breaks(Rule::NewRequirement, "is new and required")
                }
                (false, true) if keeps_unknown_fields(old) && !is.types().is_empty() => {
                    found.breaks(Rule::ChangedType, "is now declared, where any value was kept")
                }
                (false, true) => found.safe("is new"),
                _ if is_new_demand && !needed.contains(name) => {
                    found.breaks(Rule::NewRequirement, "is now required")
                }
                _ if needs.contains(name) && !needed.contains(name) => {
                    found.safe("is now required, and has a default")
                }
                _ if needed.contains(name) && !needs.contains(name) => {
                    found.safe("is no longer required")
                }
                _ => {}
            }
            if presence == (true, true) {
                self.pending.push_back((path, [was, is]));
            }
        }
    }
}

pub fn keeps_unknown_fields(node: &Node) -> bool {
    node.has(|part| {
        part.preserve_unknown_fields
            || part.additional_properties == Some(Additional::Allowed(true))
    })
}
