//! The one load that all sections share: each Go file is parsed once, and each catalog derived once.

use std::collections::HashMap;
use std::rc::Rc;

use typekube_loader::{Loader, Match};
use typekube_model::Model;
use typekube_syntax::Diagnostic;

use crate::commands::api::{self, Api};
use crate::commands::{self, roots};
use crate::report::Report;

pub struct Sources {
    pub loader: &'static Loader,
    pub model: &'static Model<'static>,
    /// Finding them walks the whole tree, for nested modules.
    root_lists: HashMap<Vec<String>, Vec<Vec<Match<'static>>>>,
    apis: Vec<(api::Args, Rc<Api>)>,
}

impl Sources {
    /// For the current folder.
    pub fn new() -> Result<Self, Diagnostic> {
        let loader = commands::loader(Some(api::TAGS))?;
        let model = commands::model(loader);
        Ok(Self { loader, model, root_lists: HashMap::new(), apis: Vec::new() })
    }

    /// What the patterns mean to controller-gen.
    pub fn root_lists(
        &mut self,
        patterns: &[String],
    ) -> Result<&[Vec<Match<'static>>], Diagnostic> {
        if !self.root_lists.contains_key(patterns) {
            self.root_lists.insert(patterns.to_vec(), roots::lists(self.loader, patterns)?);
        }
        Ok(&self.root_lists[patterns])
    }

    pub fn api(
        &mut self,
        args: api::Args,
        matches: &[Match<'static>],
        report: &mut Report,
    ) -> Result<Rc<Api>, Vec<Diagnostic>> {
        if let Some((_, api)) = self.apis.iter().find(|(known, _)| *known == args) {
            return Ok(Rc::clone(api));
        }
        let api = Rc::new(args.load_matches(self.model, matches, report)?);
        self.apis.push((args, Rc::clone(&api)));
        Ok(api)
    }
}
