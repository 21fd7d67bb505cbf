//! Lists, and their pages. Every page of one list shows the revision of the first.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use typekube_object::{Reason, Status};

use super::Call;
use super::options::{self, EXACT, Selection};
use crate::http::reply::{self, Reply};
use crate::store::{Page, Record, Revision, Span};

/// Where the next page starts. Clients treat it as opaque.
#[derive(Serialize, Deserialize)]
struct Token {
    /// `None` goes on at whatever the revision is by then.
    revision: Option<Revision>,
    after: String,
}

/// One page of a list.
pub struct Listing {
    pub metadata: Value,
    pub paths: Vec<Arc<str>>,
    pub records: Vec<Record>,
}

impl Call<'_> {
    pub(super) async fn list(&self) -> Result<Reply, Status> {
        match self.listing().await {
            Ok(listing) => self.presenter.list(listing.metadata, &listing.records),
            // The refusal offers a way to go on, for a client that can do without consistency.
            Err(status) if status.reason == Reason::Expired => {
                let mut body = status.to_value();
                if let Some(token) = self.token()? {
                    body["metadata"]["continue"] =
                        Token { revision: None, ..token }.encode().into();
                }
                Ok(reply::value(status.code, &body, self.presenter.encoding))
            }
            Err(status) => Err(status),
        }
    }

    pub(super) async fn listing(&self) -> Result<Listing, Status> {
        let limit = self.query.integer("limit")?.and_then(|limit| usize::try_from(limit).ok());
        let limit = limit.filter(|limit| *limit > 0);
        self.query.integer("timeoutSeconds")?;
        options::check_list(self.query, false)?;
        let selection = Selection::of(self)?;
        let (token, cache) = (self.token()?, &self.state.registry.store.cache);
        let at = self.revision_to_list(token.as_ref(), limit.is_some())?;

        let limit = limit.unwrap_or(usize::MAX);
        let span =
            Span { prefix: &selection.prefix, after: token.as_ref().map(|token| &*token.after) };
        let most = if selection.is_whole() { limit } else { usize::MAX };
        let Ok(Page { revision, records: mut candidates, remaining }) =
            cache.page(&self.served.collection, span, at, most)
        else {
            return Err(Status::new(
                Reason::Expired,
                match token {
                    Some(_) => {
                        "The provided continue parameter is too old to display a consistent list result."
                    }
                    None => "The resourceVersion for the provided list is too old.",
                },
            ));
        };

        candidates.retain(|(path, _)| selection.may_hold(path));
        self.served.localize(candidates.iter_mut().map(|(_, record)| record), cache).await?;
        let (mut paths, mut records) = (Vec::new(), Vec::new());
        let mut candidates = candidates.into_iter();
        while records.len() < limit
            && let Some((path, record)) = candidates.next()
        {
            if selection.holds(self.served, &path, &record)? {
                paths.push(path);
                records.push(record);
            }
        }
        let has_more = remaining > 0 || candidates.next().is_some();
        let mut metadata = json!({ "resourceVersion": revision.to_string() });
        if let Some(last) = paths.last().filter(|_| has_more) {
            metadata["continue"] =
                Token { revision: Some(revision), after: last.to_string() }.encode().into();
            if selection.is_whole() {
                metadata["remainingItemCount"] = remaining.into();
            }
        }
        Ok(Listing { metadata, paths, records })
    }

    /// `None` is the newest, which is "not older than" any that a client can have seen.
    fn revision_to_list(
        &self,
        token: Option<&Token>,
        is_paged: bool,
    ) -> Result<Option<Revision>, Status> {
        let asked = options::revision(self.query)?;
        let exact = match (token, self.query.text("resourceVersionMatch")) {
            (Some(_), _) if asked != 0 => {
                let message = "specifying resource version is not allowed when using continue";
                return Err(Status::bad_request(message));
            }
            (Some(token), _) => token.revision,
            (None, EXACT) => Some(asked),
            (None, "") if is_paged && asked != 0 => Some(asked),
            (None, _) => None,
        };
        options::check_reached(exact.unwrap_or(asked), &self.state.registry.store.cache)?;
        Ok(exact)
    }

    fn token(&self) -> Result<Option<Token>, Status> {
        let text = Some(self.query.text("continue")).filter(|text| !text.is_empty());
        let invalid = || Status::bad_request("invalid continue token: continue key is not valid");
        text.map(|text| Token::decode(text).ok_or_else(invalid)).transpose()
    }
}

impl Token {
    fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(json!(self).to_string())
    }

    fn decode(text: &str) -> Option<Self> {
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()
    }
}
