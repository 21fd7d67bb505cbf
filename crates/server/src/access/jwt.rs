//! JSON web tokens, signed with RSA or ECDSA.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::digest::{SHA256, digest};
use ring::signature::{self, UnparsedPublicKey, VerificationAlgorithm};
use rustls::SignatureScheme::{self, *};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::json;

use super::certificate::sequence;
use crate::credentials::cryptography;

struct Algorithm {
    name: &'static str,
    scheme: SignatureScheme,
    verifier: &'static dyn VerificationAlgorithm,
    /// The bytes of each of an ECDSA signature's two numbers.
    width: Option<usize>,
}

static ALGORITHMS: [Algorithm; 3] = [
    Algorithm {
        name: "RS256",
        scheme: RSA_PKCS1_SHA256,
        verifier: &signature::RSA_PKCS1_2048_8192_SHA256,
        width: None,
    },
    Algorithm {
        name: "ES256",
        scheme: ECDSA_NISTP256_SHA256,
        verifier: &signature::ECDSA_P256_SHA256_FIXED,
        width: Some(32),
    },
    Algorithm {
        name: "ES384",
        scheme: ECDSA_NISTP384_SHA384,
        verifier: &signature::ECDSA_P384_SHA384_FIXED,
        width: Some(48),
    },
];

/// It accepts only its own algorithm, whatever a token's header says.
pub struct SigningKey {
    private: Arc<dyn rustls::sign::SigningKey>,
    public: Vec<u8>,
    algorithm: &'static Algorithm,
    /// Encoded, as every token begins.
    header: String,
}

impl SigningKey {
    pub fn from_pem(pem: &str) -> Option<Self> {
        let der = PrivateKeyDer::from_pem_slice(pem.as_bytes()).ok()?;
        let private = cryptography().key_provider.load_private_key(der).ok()?;
        let algorithm =
            ALGORITHMS.iter().find(|known| private.choose_scheme(&[known.scheme]).is_some())?;
        let info = private.public_key()?.to_vec();
        // A bit string opens with its count of unused bits.
        let public = sequence(&info)?.get(1)?.value().get(1..)?.to_vec();
        let header = json!({ "alg": algorithm.name, "kid": BASE64.encode(digest(&SHA256, &info)) });
        Some(Self { private, public, algorithm, header: BASE64.encode(header.to_string()) })
    }

    pub fn sign(&self, claims: &[u8]) -> Option<String> {
        let signed = format!("{}.{}", self.header, BASE64.encode(claims));
        let signer = self.private.choose_scheme(&[self.algorithm.scheme])?;
        let mut signature = signer.sign(signed.as_bytes()).ok()?;
        if let Some(width) = self.algorithm.width {
            // TLS has the numbers in DER, and a token side by side.
            let numbers = sequence(&signature)?;
            signature = vec![0; 2 * width];
            for (slot, number) in signature.chunks_mut(width).zip(numbers) {
                let digits = slot.iter_mut().rev().zip(number.value().iter().rev());
                digits.for_each(|(slot, digit)| *slot = *digit);
            }
        }
        Some(format!("{signed}.{}", BASE64.encode(signature)))
    }

    /// The claims of a token that this key signed.
    pub fn verify(&self, token: &str) -> Option<Vec<u8>> {
        let (signed, signature) = token.rsplit_once('.')?;
        let key = UnparsedPublicKey::new(self.algorithm.verifier, &self.public);
        key.verify(signed.as_bytes(), &BASE64.decode(signature).ok()?).ok()?;
        BASE64.decode(signed.split_once('.')?.1).ok()
    }
}
