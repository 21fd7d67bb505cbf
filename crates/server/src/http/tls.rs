//! The TLS handshake, and what it proves about the client.

use std::io;
use std::sync::Arc;

use rustls::client::danger::HandshakeSignatureValid;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{
    DigitallySignedStruct, DistinguishedName, RootCertStore, ServerConfig, SignatureScheme,
};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use crate::Error;
use crate::access::{Certificate, User};
use crate::credentials::{Identity, cryptography};

pub const HTTP_2: &[u8] = b"h2";

#[derive(Clone)]
pub struct Tls {
    acceptor: TlsAcceptor,
    verifier: Arc<dyn ClientCertVerifier>,
}

impl Tls {
    /// Serves as `server`, and trusts the clients that an authority, given in PEM, has signed.
    pub fn new(server: &Identity, authority: &str) -> Result<Self, Error> {
        Self::configure(server, authority).map_err(|cause| Error::failed("set up", "TLS", cause))
    }

    fn configure(server: &Identity, authority: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let provider = Arc::new(cryptography());
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates(authority.as_bytes())?);
        let verifier =
            WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
                .build()?;
        let key = PrivateKeyDer::from_pem_slice(server.key.as_bytes())?;
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(Arc::new(Deferred(Arc::clone(&verifier))))
            .with_single_cert(certificates(server.certificate.as_bytes())?, key)?;
        config.alpn_protocols = vec![HTTP_2.to_vec(), b"http/1.1".to_vec()];
        Ok(Self { acceptor: Arc::new(config).into(), verifier })
    }

    pub async fn accept(
        &self,
        stream: TcpStream,
    ) -> io::Result<(TlsStream<TcpStream>, Certificate)> {
        let stream = self.acceptor.accept(stream).await?;
        let chain = stream.get_ref().1.peer_certificates().and_then(<[_]>::split_first);
        let verify = |(leaf, rest): (&CertificateDer, _)| {
            let outcome = self.verifier.verify_client_cert(leaf, rest, UnixTime::now());
            outcome.map(|_| User::of_certificate(leaf))
        };
        let certificate = match chain.map(verify) {
            None | Some(Ok(None)) => Certificate::Absent,
            Some(Ok(Some(user))) => Certificate::Trusted(user.into()),
            Some(Err(_)) => Certificate::Untrusted,
        };
        Ok((stream, certificate))
    }
}

/// Those in some PEM. Its other blocks are passed over.
pub fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, pem::Error> {
    CertificateDer::pem_slice_iter(pem).collect()
}

/// Checks that a client holds its certificate's key, and leaves the chain until after the handshake:
/// a stranger is owed a 401, not a broken connection.
#[derive(Debug)]
struct Deferred(Arc<dyn ClientCertVerifier>);

impl ClientCertVerifier for Deferred {
    fn client_auth_mandatory(&self) -> bool {
        false
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        self.0.root_hint_subjects()
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.0.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.0.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
