use std::convert::Infallible;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::endpoint::Endpoint;
use crate::credentials::Identity;
use crate::http::media::Encoding;
use crate::http::{Tls, reply};
use crate::registry::standard::presume;
use crate::store::{Cache, Store};

/// As `openssl req -x509` makes one: it is its own authority.
fn self_signed(name: &str, last_year: i32) -> Identity {
    let (mut subject, key) =
        (CertificateParams::new([name.to_owned()]).unwrap(), KeyPair::generate().unwrap());
    subject.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    subject.not_after = rcgen::date_time_ymd(last_year, 1, 1);
    Identity { certificate: subject.self_signed(&key).unwrap().pem(), key: key.serialize_pem() }
}

/// The port of a webhook that replies with the path that it was called at.
async fn listen(identity: &Identity) -> u16 {
    let tls = Tls::new(identity, &identity.certificate).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let echo = service_fn(|request: hyper::Request<_>| async move {
        Ok::<_, Infallible>(reply::value(200, &request.uri().path().into(), Encoding::Json))
    });
    tokio::spawn(async move {
        while let Ok((stream, _)) = tls.accept(listener.accept().await.unwrap().0).await {
            tokio::spawn(
                http2::Builder::new(TokioExecutor::new())
                    .serve_connection(TokioIo::new(stream), echo),
            );
        }
    });
    port
}

async fn call(mut config: Value, trusted: &Identity, cache: &Cache) -> Result<Value, String> {
    config["caBundle"] = BASE64_STANDARD.encode(&trusted.certificate).into();
    Endpoint::deserialize(config).unwrap().post(&json!({}), 30, cache).await
}

#[tokio::test]
async fn a_self_signed_certificate_counts_if_it_is_the_bundle_and_is_otherwise_good() {
    let cache = Store::in_memory().cache;
    let ask = async |shown: &Identity, trusted: &Identity| {
        let url = format!("https://127.0.0.1:{}//a/", listen(shown).await);
        call(json!({ "url": url }), trusted, &cache).await
    };
    let [good, other, expired, misnamed] =
        [("127.0.0.1", 3000), ("127.0.0.1", 3000), ("127.0.0.1", 2000), ("shed", 3000)]
            .map(|(name, last_year)| self_signed(name, last_year));
    assert_eq!(ask(&good, &good).await.unwrap(), "/a");
    assert!(ask(&good, &other).await.unwrap_err().contains("certificate"));
    assert!(ask(&expired, &expired).await.unwrap_err().contains("expired"));
    assert!(ask(&misnamed, &misnamed).await.unwrap_err().contains("not valid for name"));
}

#[tokio::test]
async fn a_service_leads_to_its_ready_endpoint() {
    let (cache, identity) = (Store::in_memory().cache, self_signed("hooks.shed.svc", 3000));
    let config =
        json!({ "service": { "namespace": "shed", "name": "hooks", "port": 443, "path": "/a" } });
    let ask = async || call(config.clone(), &identity, &cache).await;
    assert!(ask().await.unwrap_err().ends_with(r#"service "hooks" not found"#));

    let labels = json!({ "kubernetes.io/service-name": "hooks" });
    let metadata = json!({ "namespace": "shed", "name": "hooks", "labels": labels });
    let ports = json!([{ "name": "metrics", "port": 80 }, { "name": "tls", "port": 443 }]);
    presume(&cache, "services", json!({ "metadata": metadata, "spec": { "ports": ports } }));
    assert!(ask().await.unwrap_err().contains("no endpoints available"));

    let slice = json!({
        "metadata": metadata,
        "ports": [{ "name": "metrics", "port": 0 }, { "name": "tls", "port": listen(&identity).await }],
        "endpoints": [{ "addresses": [], "conditions": { "ready": false } }, { "addresses": ["127.0.0.1"] }],
    });
    presume(&cache, "endpointslices.discovery.k8s.io", slice);
    assert_eq!(ask().await.unwrap(), "/a");
}
