//! The owners of an object's replicas, as its Scale shows them.

use super::entries::Entry;
use super::set::FieldSet;

/// The set of a field such as `.spec.replicas`.
fn replicas_at(path: &str) -> FieldSet {
    FieldSet::of_path(path.trim_start_matches('.').split('.'))
}

/// The two ends of a `scale` subresource.
pub struct Scaling<'a> {
    pub object_version: &'a str,
    pub scale_version: &'a str,
    /// Where a version of the object has its replicas, if anywhere.
    pub path_in: &'a dyn Fn(&str) -> Option<&'a str>,
}

impl Scaling<'_> {
    /// The entries of the Scale of an object that has these.
    pub fn of_scale(&self, mut entries: Vec<Entry>) -> Vec<Entry> {
        entries.retain(|entry| self.replicas_of(entry).is_some());
        for entry in &mut entries {
            self.scale_version.clone_into(&mut entry.api_version);
            entry.fields = replicas_at(".spec.replicas");
        }
        entries
    }

    /// An object's entries, once its Scale has been given others. As upstream, an updater of the
    /// Scale is never taken for one of the object, and a new entry has no time.
    pub fn of_object(&self, mut entries: Vec<Entry>, mut of_scale: Vec<Entry>) -> Vec<Entry> {
        let wanted = replicas_at(".spec.replicas");
        let mut newcomers = Vec::new();
        for entry in &mut entries {
            let Some(replicas) = self.replicas_of(entry) else { continue };
            match of_scale.iter().position(|other| other.is_same_manager(entry)) {
                Some(index) => drop(of_scale.swap_remove(index)),
                None => entry.fields.subtract(replicas.root()),
            }
        }
        for mut entry in
            of_scale.into_iter().filter(|entry| entry.fields.root().includes(wanted.root()))
        {
            let former = entries.iter().position(|other| other.is_same_manager(&entry));
            entry.time = former.map(|index| entries.swap_remove(index).time).unwrap_or_default();
            entry.fields = (self.path_in)(self.object_version).map(replicas_at).unwrap_or_default();
            self.object_version.clone_into(&mut entry.api_version);
            newcomers.push(entry);
        }
        entries.extend(newcomers);
        entries.retain(|entry| !entry.fields.is_empty());
        entries
    }

    fn replicas_of(&self, entry: &Entry) -> Option<FieldSet> {
        let replicas = replicas_at((self.path_in)(&entry.api_version)?);
        entry.fields.root().includes(replicas.root()).then_some(replicas)
    }
}
