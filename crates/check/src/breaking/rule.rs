//! The ways to break an API, and who suffers from each.

use super::Place;

macro_rules! rules {
    ($($rule:ident $name:literal $whom:literal)+) => {
        /// A way to break clients.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Rule { $($rule),+ }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            /// What findings and waivers call it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name),+ }
            }

            fn victims(self) -> &'static str {
                match self { $(Self::$rule => $whom),+ }
            }
        }
    };
}

rules! {
    RemovedVersion "removed-version" "every client of the version, and objects that are stored in it"
    RemovedKind "removed-kind" "every client that uses the kind in this version"
    RemovedField "removed-field" "WRITERS that set it, clients that read it, and stored objects, which lose it"
    RemovedOperation "removed-operation" "clients that make the request"
    RemovedName "removed-name" "scripts and people that give the name to kubectl"
    ChangedScope "changed-scope" "every client, since each path changes, and a CRD's scope cannot be updated"
    ChangedName "changed-name" "every client and RBAC rule that has the old name"
    ChangedSubresource "changed-subresource" "controllers and autoscalers that write the status or the scale"
    ChangedType "changed-type" "clients that read or write the old type, and stored objects"
    ChangedDefault "changed-default" "WRITERS that leave it out, whose objects change their meaning"
    ChangedMerge "changed-merge" "clients that apply or patch it, whose writes merge in another way"
    ChangedProtobuf "changed-protobuf" "protobuf clients, and objects that are stored as protobuf"
    NewRequirement "new-requirement" "WRITERS that leave it out"
    NewPruning "new-pruning" "WRITERS that set undeclared fields, and stored objects, which lose them"
    TighterBound "tighter-bound" "WRITERS whose values are beyond the new bound"
    TighterEnum "tighter-enum" "WRITERS that set a value which is no longer allowed"
    TighterPattern "tighter-pattern" "WRITERS whose values no longer match"
    TighterRule "tighter-rule" "WRITERS whose objects fail it"
}

impl Rule {
    /// Whom it breaks at a place.
    pub fn whom(self, place: &Place) -> String {
        let writers = if place.is_in_status() { "controllers" } else { "manifests and clients" };
        self.victims().replace("WRITERS", writers)
    }
}
