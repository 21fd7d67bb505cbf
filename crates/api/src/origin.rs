//! Where a part of a schema was written.

/// A place in some source, which only the code that made it can read. It lets a check of a schema
/// report at the Go line without knowing Go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin(pub Option<[u32; 3]>);

/// All origins are equal, so that schemas compare by what they say.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
