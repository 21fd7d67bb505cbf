//! Volumes, claims and storage classes. No controller binds them, and so none gets a finalizer.

use serde_json::Value;

use super::cells::{AGE, NAME, joined, or, plain, text, wide};
use crate::json::Json;
use crate::rules::{Column, Rules};

const ATTRIBUTES_CLASS: Column = text("VolumeAttributesClass", |object| {
    or(object.text("/spec/volumeAttributesClassName"), "<unset>")
});
const STORAGE_CLASS: Column =
    text("StorageClass", |object| object.text("/spec/storageClassName").into());
const VOLUME_MODE: Column =
    wide("VolumeMode", |object| or(object.text("/spec/volumeMode"), "<unset>"));
const STATUS: Column = text("Status", |object| {
    if object.has("/metadata/deletionTimestamp") {
        "Terminating"
    } else {
        object.text("/status/phase")
    }
    .into()
});

pub const CLAIM: Rules = Rules {
    default: default_claim,
    prepare: |claim, _, _| {
        claim.fill("/status/phase", "Pending");
        Ok(())
    },
    columns: &[
        NAME,
        STATUS,
        text("Volume", |claim| claim.text("/spec/volumeName").into()),
        text("Capacity", |claim| claim.text("/status/capacity/storage").into()),
        text("Access Modes", |claim| access_modes(claim.items("/status/accessModes"))),
        STORAGE_CLASS,
        ATTRIBUTES_CLASS,
        AGE,
        VOLUME_MODE,
    ],
    ..Rules::PLAIN
};

pub const VOLUME: Rules = Rules {
    default: |volume| {
        default_claim(volume);
        volume.fill("/spec/persistentVolumeReclaimPolicy", "Retain");
        volume.fill_within("/spec/hostPath/type", "");
    },
    columns: &[
        NAME,
        text("Capacity", |volume| volume.text("/spec/capacity/storage").into()),
        text("Access Modes", |volume| access_modes(volume.items("/spec/accessModes"))),
        text("Reclaim Policy", |volume| volume.text("/spec/persistentVolumeReclaimPolicy").into()),
        STATUS,
        text("Claim", |volume| match volume.at("/spec/claimRef") {
            Value::Null => "".into(),
            claim => format!("{}/{}", claim.text("/namespace"), claim.text("/name")).into(),
        }),
        STORAGE_CLASS,
        ATTRIBUTES_CLASS,
        text("Reason", |volume| volume.text("/status/reason").into()),
        AGE,
        VOLUME_MODE,
    ],
    ..CLAIM
};

pub const CLASS: Rules = Rules {
    default: |class| {
        class.fill("/reclaimPolicy", "Delete");
        class.fill("/volumeBindingMode", "Immediate");
    },
    columns: &[
        text("Name", |class| {
            let is_default = class["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]
                == "true";
            format!(
                "{}{}",
                class.text("/metadata/name"),
                if is_default { " (default)" } else { "" }
            )
            .into()
        }),
        text("Provisioner", |class| class.text("/provisioner").into()),
        text("ReclaimPolicy", |class| class.text("/reclaimPolicy").into()),
        text("VolumeBindingMode", |class| class.text("/volumeBindingMode").into()),
        text("AllowVolumeExpansion", |class| (class["allowVolumeExpansion"] == true).into()),
        AGE,
    ],
    ..Rules::PLAIN
};

pub fn default_claim(claim: &mut Value) {
    claim.fill("/spec/volumeMode", "Filesystem");
    claim.fill("/status/phase", "Pending");
}

fn access_modes(modes: &[Value]) -> Value {
    let known = [
        ("ReadWriteOnce", "RWO"),
        ("ReadOnlyMany", "ROX"),
        ("ReadWriteMany", "RWX"),
        ("ReadWriteOncePod", "RWOP"),
    ];
    joined(
        known
            .into_iter()
            .filter(|(name, _)| modes.iter().any(|mode| plain(mode) == *name))
            .map(|(_, short)| short),
    )
    .into()
}
