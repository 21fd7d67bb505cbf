//! Posts that ask for something, and store no object of their own.

use std::sync::Arc;

use typekube_api::Resource;
use typekube_object::{Operation, Status, Strategy, Write};

use super::{Call, options, reviews};
use crate::http::reply::{self, Reply};

impl Call<'_> {
    pub(super) fn asks(&self) -> bool {
        let asked = (&*self.served.collection, &*self.address.subresource);
        asked == ("serviceaccounts", "token") || reviews::is_review(self.served)
    }

    pub(super) async fn answer_post(&mut self, body: &[u8]) -> Result<Reply, Status> {
        let own = self.served.resource();
        let below = self.route.subresource.map(|below| {
            Strategy::new(
                &self.api.catalog,
                &Arc::new(Resource::new(below.kind.clone(), own.scope)),
            )
        });
        let strategy = below.as_ref().unwrap_or(&self.served.strategy);
        let mut write = Write {
            namespace: &self.address.namespace,
            field_validation: options::check_write(
                "CreateOptions",
                Operation::Update,
                &self.query,
            )?,
            ..Write::default()
        };
        let document = self.decode(body, &strategy.resource().kind.definition);
        let posted =
            strategy.shape(document.map_err(|why| strategy.undecodable(&why))?, &mut write);
        self.warnings.append(&mut write.warnings);
        let answered = match below {
            Some(_) => self.issue_token(posted?)?,
            None => self.review(posted?)?,
        };
        Ok(reply::value(201, &answered, self.presenter.encoding))
    }
}
