//! The user that a client certificate names.

use ring::digest::{SHA256, digest};
use yasna::models::TaggedDerValue;
use yasna::tags::{TAG_BMPSTRING, TAG_SEQUENCE};

use super::User;
use super::user::CREDENTIAL_ID;

const COMMON_NAME: &[u64] = &[2, 5, 4, 3];
const ORGANIZATION: &[u64] = &[2, 5, 4, 10];
const KUBERNETES_UID: &[u64] = &[1, 3, 6, 1, 4, 1, 57683, 2];

impl User {
    /// The common name is the user, and each organization a group. With no name there is no user.
    pub(crate) fn of_certificate(der: &[u8]) -> Option<Self> {
        let signed = sequence(der)?.into_iter().next()?;
        // The signature's algorithm, the issuer and the validity come before it.
        let mut sequences = items(&signed)?.into_iter().filter(|field| field.tag() == TAG_SEQUENCE);
        let mut user = Self::default();
        for attribute in items(&sequences.nth(3)?)?.iter().filter_map(items).flatten() {
            let (id, value) = yasna::parse_ber(&encode(&attribute), |reader| {
                reader.read_sequence(|pair| {
                    Ok((pair.next().read_oid()?, pair.next().read_tagged_der()?))
                })
            })
            .ok()?;
            match &id.components()[..] {
                COMMON_NAME => user.name = text(&value)?,
                ORGANIZATION => user.groups.push(text(&value)?),
                KUBERNETES_UID => user.uid = text(&value)?,
                _ => {}
            }
        }
        let hash = digest(&SHA256, der);
        let hash: String = hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        user.extra.insert(CREDENTIAL_ID.into(), vec![format!("X509SHA256={hash}")]);
        (!user.name.is_empty()).then(|| user.known())
    }
}

/// The items of a DER sequence.
pub fn sequence(der: &[u8]) -> Option<Vec<TaggedDerValue>> {
    yasna::parse_ber(der, |reader| reader.collect_sequence_of(|item| item.read_tagged_der())).ok()
}

/// The items of a sequence or a set, in the order that they have.
fn items(value: &TaggedDerValue) -> Option<Vec<TaggedDerValue>> {
    let value = TaggedDerValue::from_tag_and_bytes(TAG_SEQUENCE, value.value().to_vec());
    sequence(&encode(&value))
}

fn encode(value: &TaggedDerValue) -> Vec<u8> {
    yasna::construct_der(|writer| writer.write_tagged_der(value))
}

fn text(value: &TaggedDerValue) -> Option<String> {
    match value.tag() {
        TAG_BMPSTRING => yasna::parse_ber(&encode(value), |reader| reader.read_bmp_string()).ok(),
        _ => String::from_utf8(value.value().to_vec()).ok(),
    }
}
