//! The types of `meta.k8s.io/v1` that every API's routes and objects refer to.

/// A type of apimachinery's, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Meta {
    ObjectMeta,
    ListMeta,
    PartialObjectMetadata,
    PartialObjectMetadataList,
    Status,
    Patch,
    WatchEvent,
    APIResourceList,
    CreateOptions,
    DeleteOptions,
    GetOptions,
    ListOptions,
    PatchOptions,
    UpdateOptions,
}

impl Meta {
    /// Those whose schemas a catalog needs.
    pub const SCHEMAS: [Self; 9] = [
        Self::ObjectMeta,
        Self::ListMeta,
        Self::PartialObjectMetadata,
        Self::PartialObjectMetadataList,
        Self::Status,
        Self::Patch,
        Self::WatchEvent,
        Self::APIResourceList,
        Self::DeleteOptions,
    ];

    /// Those whose fields are query parameters.
    pub const OPTIONS: [Self; 6] = [
        Self::CreateOptions,
        Self::DeleteOptions,
        Self::GetOptions,
        Self::ListOptions,
        Self::PatchOptions,
        Self::UpdateOptions,
    ];

    /// The type's own name.
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// Its name in a catalog.
    pub fn definition(self) -> String {
        format!("io.k8s.apimachinery.pkg.apis.meta.v1.{self:?}")
    }
}
