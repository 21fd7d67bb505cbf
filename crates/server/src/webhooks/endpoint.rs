//! Where a webhook is, and one exchange with it.

use std::error::Error;
use std::sync::OnceLock;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::header::{ACCEPT, CONTENT_TYPE, USER_AGENT};
use hyper::{Request, Response};
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use serde::Deserialize;
use serde_json::Value;
use typekube_api::crd::{ClientConfig, ServiceReference};
use typekube_object::field::Quoted;

use crate::http::connector::{Connector, Trust};
use crate::http::media::JSON;
use crate::store::{Cache, Key};

const LARGEST_REPLY: usize = 32 << 20;
/// How much of an error page is passed on, in characters.
const LONGEST_EXCERPT: usize = 2048;

type Failure = Box<dyn Error + Send + Sync>;

/// It connects at its first call, and keeps its connections for the next.
#[derive(Default, Deserialize)]
#[serde(from = "ClientConfig")]
pub struct Endpoint {
    config: ClientConfig,
    client: OnceLock<Result<Client<Connector, Full<Bytes>>, String>>,
}

impl From<ClientConfig> for Endpoint {
    fn from(config: ClientConfig) -> Self {
        Self { config, client: OnceLock::new() }
    }
}

impl Endpoint {
    /// Posts a review and gives the reply, or says what went wrong as client-go would.
    pub async fn post(&self, review: &Value, seconds: u64, cache: &Cache) -> Result<Value, String> {
        let client = self.client.get_or_init(|| self.connect()).as_ref()?;
        let (host, path) = self.place();
        let target = format!("{}?timeout={seconds}s", clean(path));
        let exchange = async {
            let address = match &self.config.service {
                Some(service) => resolve(service, cache)?,
                None => host.clone(),
            };
            let request = Request::post(format!("https://{address}{target}"))
                .header(CONTENT_TYPE, JSON)
                .header(ACCEPT, "application/json, */*")
                .header(USER_AGENT, "kube-apiserver-admission")
                .body(serde_json::to_vec(review)?.into())?;
            let (head, body) = client.request(request).await?.into_parts();
            Ok::<_, Failure>(Response::from_parts(head, read(body).await?))
        };
        let outcome = tokio::time::timeout(Duration::from_secs(seconds), exchange).await;
        let reply = outcome.unwrap_or_else(|_| Err("context deadline exceeded".into())).map_err(
            |failure| {
                let causes =
                    std::iter::successors(Some(&*failure as &dyn Error), |&error| error.source());
                format!("Post \"https://{host}{target}\": {}", causes.last().unwrap_or(&*failure))
            },
        )?;
        match reply.status().is_success() {
            true => serde_json::from_slice(reply.body())
                .map_err(|cause| format!("its reply is not JSON: {cause}")),
            false => Err(refusal(&reply)),
        }
    }

    fn connect(&self) -> Result<Client<Connector, Full<Bytes>>, String> {
        let authorities =
            BASE64_STANDARD.decode(&self.config.ca_bundle).map_err(|cause| cause.to_string())?;
        let name = self.config.service.as_ref().map(name_of);
        let trust =
            Trust { authorities: &authorities, server_name: name.as_deref(), identity: None };
        let connector = trust.connector().map_err(|cause| cause.to_string())?;
        Ok(Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector))
    }

    /// The host with its port, and the path.
    fn place(&self) -> (String, &str) {
        if let Some(service) = &self.config.service {
            return (format!("{}:{}", name_of(service), service.port), &service.path);
        }
        let rest = self.config.url.split_once("://").map_or("", |(_, rest)| rest);
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        (host.to_owned(), path)
    }
}

async fn read(reply: Incoming) -> Result<Bytes, Failure> {
    match Limited::new(reply, LARGEST_REPLY).collect().await {
        Err(cause) if cause.is::<LengthLimitError>() => {
            Err(format!("the reply is over the limit of {} MiB", LARGEST_REPLY >> 20).into())
        }
        whole => Ok(whole?.to_bytes()),
    }
}

fn name_of(service: &ServiceReference) -> String {
    format!("{}.{}.svc", service.name, service.namespace)
}

/// As Go's `path.Clean`, and client-go with it. envtest's paths begin with two slashes.
fn clean(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    format!("/{}", segments.join("/"))
}

/// No network has cluster addresses here, so a Service leads to its external name or to an endpoint.
fn resolve(reference: &ServiceReference, cache: &Cache) -> Result<String, Failure> {
    let ServiceReference { namespace, name, port, .. } = reference;
    let record = cache.get(&Key::new(&"services".into(), namespace, name));
    let record = record.ok_or_else(|| format!("service {} not found", Quoted(name)))?;
    let spec = &record.object.decode(record.revision)?["spec"];
    if let Some(host) = spec["externalName"].as_str().filter(|_| spec["type"] == "ExternalName") {
        return Ok(format!("{host}:{port}"));
    }
    fn items(list: &Value) -> &[Value] {
        list.as_array().map_or(&[], Vec::as_slice)
    }
    let label = |port: &Value| port["name"].as_str().unwrap_or_default().to_owned();
    let wanted = items(&spec["ports"]).iter().find(|own| own["port"] == *port).map(label);
    let slices = cache.all("endpointslices.discovery.k8s.io", &format!("{namespace}/")).records;
    let slices = slices.iter().filter_map(|(_, record)| record.object.decode(record.revision).ok());
    let mut own =
        slices.filter(|slice| slice["metadata"]["labels"]["kubernetes.io/service-name"] == *name);
    let address = own.find_map(|slice| {
        let port = &items(&slice["ports"]).iter().find(|port| Some(label(port)) == wanted)?["port"];
        let ready =
            items(&slice["endpoints"]).iter().find(|one| one["conditions"]["ready"] != false)?;
        let host = ready["addresses"][0].as_str()?;
        Some(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
    });
    Ok(address.ok_or_else(|| format!("no endpoints available for service {}", Quoted(name)))?)
}

fn refusal(reply: &Response<Bytes>) -> String {
    match reply.status().as_u16() {
        400 => "the server rejected our request for an unknown reason".into(),
        404 => "the server could not find the requested resource".into(),
        503 => "the server is currently unable to handle the request".into(),
        500.. => {
            let page: String =
                String::from_utf8_lossy(reply.body()).chars().take(LONGEST_EXCERPT).collect();
            format!(
                "an error on the server ({}) has prevented the request from succeeding",
                Quoted(page.trim())
            )
        }
        code => format!(
            "the server responded with the status code {code} but did not return more information"
        ),
    }
}

/// The first of the versions of a review that a webhook takes which the server knows too.
pub fn review_version(accepted: &[String]) -> &str {
    accepted
        .iter()
        .find(|version| matches!(version.as_str(), "v1" | "v1beta1"))
        .map_or("v1", |version| version)
}

/// The response in the reply to a review. From v1 on, it must say what it answers.
pub fn response(review: &Value, mut reply: Value) -> Result<Value, String> {
    let response = reply.get_mut("response").map(Value::take).filter(Value::is_object);
    let response = response.ok_or("webhook response was absent")?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let [asked, answered] = [review, &reply].map(|review| match text(&review["apiVersion"]) {
        version if version.contains('/') => format!("{version}, Kind={}", text(&review["kind"])),
        version => format!("/{version}, Kind={}", text(&review["kind"])),
    });
    let [uid, echoed] = [&review["request"]["uid"], &response["uid"]].map(text);
    if asked.contains("/v1beta1") {
        Ok(response)
    } else if uid != echoed {
        Err(format!("expected response.uid={}, got {}", Quoted(&uid), Quoted(&echoed)))
    } else if asked != answered {
        Err(format!("expected webhook response of {asked}, got {answered}"))
    } else {
        Ok(response)
    }
}
