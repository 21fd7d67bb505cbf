//! Swagger UI on the live documents. Its files hold nothing of the API, so anyone may fetch them.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use hyper::header::{CONTENT_SECURITY_POLICY, HeaderValue, X_CONTENT_TYPE_OPTIONS};
use hyper::{HeaderMap, Method};
use typekube_object::Status;
use utoipa_swagger_ui_vendored::SWAGGER_UI_VENDORED;
use zip::ZipArchive;

use crate::discovery::Document;
use crate::http::reply::Reply;
use crate::http::router;

pub const PATH: &str = "/explorer";

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// The page holds an administrator's token and shows descriptions from any CRD, so it may run no
/// other script and reach no other host.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static FILES: LazyLock<[(&str, Option<Document>); 4]> = LazyLock::new(|| {
    [
        ("", Some(Document::new("text/html; charset=utf-8", include_str!("index.html")))),
        ("explorer.js", Some(Document::new(SCRIPT, include_str!("explorer.js")))),
        vendored("swagger-ui-bundle.js", SCRIPT),
        vendored("swagger-ui.css", STYLE),
    ]
});

/// The name of the file that a path asks for, if it is the explorer's.
pub fn file_at(path: &str) -> Option<&str> {
    let rest = path.strip_prefix(PATH)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(""))
}

pub fn answer(file: &str, method: &Method, headers: &HeaderMap) -> Result<Reply, Status> {
    let found = FILES.iter().find(|(name, _)| *name == file);
    let document =
        found.and_then(|(_, document)| document.as_ref()).ok_or_else(router::not_found)?;
    if method != Method::GET && method != Method::HEAD {
        return Err(router::method_not_allowed());
    }
    let mut reply = document.reply(headers);
    reply.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    reply.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(reply)
}

/// A file of Swagger UI's release.
fn vendored(name: &'static str, content_type: &'static str) -> (&'static str, Option<Document>) {
    let unpack = || {
        let mut archive = ZipArchive::new(Cursor::new(SWAGGER_UI_VENDORED)).ok()?;
        let folder = archive.name_for_index(0)?.ok()?.split('/').next()?.to_owned();
        let mut bytes = Vec::new();
        archive.by_name(&format!("{folder}/dist/{name}")).ok()?.read_to_end(&mut bytes).ok()?;
        Some(Document::new(content_type, bytes))
    };
    (name, unpack())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_that_the_page_names_is_served() {
        let links: Vec<_> = include_str!("index.html").split('"').filter_map(file_at).collect();
        assert_eq!(links.len(), 3);
        for file in links {
            assert_eq!(
                answer(file, &Method::GET, &HeaderMap::new()).unwrap().status(),
                200,
                "{file}"
            );
        }
        assert_eq!(file_at("/explorers"), None);
        assert!(answer("../api", &Method::GET, &HeaderMap::new()).is_err());
    }
}
