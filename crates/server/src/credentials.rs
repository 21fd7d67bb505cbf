//! The certificate authority, the administrator's secrets, and the kubeconfig that holds them.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, SanType,
};
use serde::{Deserialize, Serialize};

use crate::Error;

const AUTHORITY: &str = "typekube-ca";

/// All that a client needs to be the administrator, and the server to prove itself.
#[derive(Serialize, Deserialize)]
pub struct Credentials {
    pub authority: Identity,
    administrator: Identity,
    /// The administrator's bearer token.
    pub token: String,
}

/// A certificate and its key, in PEM.
#[derive(Serialize, Deserialize)]
pub struct Identity {
    /// Those of its issuers may follow it.
    pub certificate: String,
    /// The private key.
    pub key: String,
}

impl Credentials {
    pub fn generate() -> Result<Self, Error> {
        let mut token = [0; 32];
        let random = cryptography().secure_random;
        random
            .fill(&mut token)
            .map_err(|_| Error::new("no random numbers are to be had".into()))?;

        let mut authority = named(AUTHORITY);
        authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let authority = issue(&authority, None)?;

        let mut administrator = named("admin");
        administrator.distinguished_name.push(DnType::OrganizationName, "system:masters");
        administrator.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
        let administrator = issue(&administrator, Some(&authority))?;
        Ok(Self { authority, administrator, token: BASE64_URL_SAFE_NO_PAD.encode(token) })
    }

    /// A new certificate for the server, good for loopback and for an address.
    pub fn server(&self, address: IpAddr) -> Result<Identity, Error> {
        let mut server = named("typekube");
        server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let addresses = [address, [127, 0, 0, 1].into(), std::net::Ipv6Addr::LOCALHOST.into()];
        server.subject_alt_names = addresses.map(SanType::IpAddress).into();
        server.subject_alt_names.extend("localhost".try_into().map(SanType::DnsName));
        issue(&server, Some(&self.authority))
    }

    /// The administrator's settings for kubectl.
    pub fn kubeconfig(&self, url: &str) -> String {
        let Identity { certificate, key } = &self.administrator;
        let [authority, certificate, key] =
            [&self.authority.certificate, certificate, key].map(|pem| BASE64_STANDARD.encode(pem));
        format!(
            "\
apiVersion: v1
kind: Config
current-context: typekube
contexts:
- name: typekube
  context:
    cluster: typekube
    user: admin
clusters:
- name: typekube
  cluster:
    server: {url}
    certificate-authority-data: {authority}
users:
- name: admin
  user:
    client-certificate-data: {certificate}
    client-key-data: {key}
"
        )
    }
}

/// ring builds in seconds with a C compiler alone. rustls frowns on it for having no post-quantum key
/// exchange, which a server on loopback can do without.
#[allow(deprecated)]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// rcgen's dates never expire in practice, which suits a folder that may lie unused for years.
fn named(name: &str) -> CertificateParams {
    let mut subject = CertificateParams::default();
    subject.distinguished_name = DistinguishedName::new();
    subject.distinguished_name.push(DnType::CommonName, name);
    subject.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    subject
}

/// With no authority, the certificate signs itself.
fn issue(subject: &CertificateParams, authority: Option<&Identity>) -> Result<Identity, Error> {
    let issue = || {
        let key = KeyPair::generate()?;
        let certificate = match authority {
            None => subject.self_signed(&key)?,
            Some(authority) => {
                let mut subject = subject.clone();
                // Python's strict verification wants it.
                subject.use_authority_key_identifier_extension = true;
                let issuer = Issuer::new(named(AUTHORITY), KeyPair::from_pem(&authority.key)?);
                subject.signed_by(&key, &issuer)?
            }
        };
        Ok(Identity { certificate: certificate.pem(), key: key.serialize_pem() })
    };
    issue().map_err(|cause: rcgen::Error| Error::failed("make", "a certificate", cause))
}
