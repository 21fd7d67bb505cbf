//! Connections that the server itself opens, with TLS as Go's clients check it.

use std::error::Error;
use std::sync::Arc;

use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};

use super::tls::certificates;
use crate::credentials::{Identity, cryptography};

/// Opens `http` and `https` URLs for a `hyper_util` client, and offers HTTP/2 and HTTP/1.1.
pub type Connector = HttpsConnector<HttpConnector>;

/// Whom a connection trusts, and as whom it comes.
#[derive(Clone, Copy, Default)]
pub struct Trust<'a> {
    /// In PEM. With none, the system's are trusted.
    pub authorities: &'a [u8],
    /// What to show a peer that asks for a certificate.
    pub identity: Option<&'a Identity>,
    /// The name that the peer's certificate must have, if it is not the URL's host.
    pub server_name: Option<&'a str>,
}

impl Trust<'_> {
    pub fn connector(self) -> Result<Connector, Box<dyn Error + Send + Sync>> {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        let mut tls = HttpsConnectorBuilder::new().with_tls_config(self.config()?).https_or_http();
        if let Some(name) = self.server_name {
            let name = FixedServerNameResolver::new(name.to_owned().try_into()?);
            tls = tls.with_server_name_resolver(name);
        }
        Ok(tls.enable_all_versions().wrap_connector(tcp))
    }

    fn config(self) -> Result<ClientConfig, Box<dyn Error + Send + Sync>> {
        let trusted = match self.authorities.trim_ascii() {
            [] => rustls_native_certs::load_native_certs().certs,
            pem => certificates(pem).unwrap_or_default(),
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        if roots.is_empty() {
            return Err(
                "unable to load root certificates: unable to parse bytes as PEM block".into()
            );
        }
        let provider = Arc::new(cryptography());
        let chains =
            WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
                .build()?;
        let config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier { chains, trusted }));
        Ok(match self.identity {
            None => config.with_no_client_auth(),
            Some(Identity { certificate, key }) => config.with_client_auth_cert(
                certificates(certificate.as_bytes())?,
                PrivateKeyDer::from_pem_slice(key.as_bytes())?,
            )?,
        })
    }
}

/// Go accepts a peer whose own certificate is among the trusted ones, such as a self-signed one from
/// `openssl req -x509`. webpki wants an authority above it.
#[derive(Debug)]
struct Verifier {
    chains: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        rest: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.chains.verify_server_cert(leaf, rest, name, ocsp, now) {
            // Its dates have been checked by the time of either fault.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::UnknownIssuer | CertificateError::Other(_),
            )) if self.trusted.contains(leaf) => {
                verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
