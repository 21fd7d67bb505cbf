//! The built-in templates, and the user's in their place.

use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use typekube_syntax::{Diagnostic, Source, Span};

use super::Format;

macro_rules! included {
    ($($name:literal),+) => { &[$(($name, include_str!($name))),+] };
}

type Files = &'static [(&'static str, &'static str)];

const MARKDOWN: Files = included!["index.md", "kind.md", "types.md", "type.md", "field.md"];
const HTML: Files =
    included!["layout.html", "index.html", "kind.html", "types.html", "type.html", "field.html"];
/// These are copied as they are.
const ASSETS: Files = included!["style.css", "site.js"];

impl Format {
    /// The names of the files that can be overridden.
    pub fn templates(self) -> impl Iterator<Item = &'static str> {
        self.files().into_iter().flatten().map(|(name, _)| *name)
    }

    fn files(self) -> [Files; 2] {
        match self {
            Self::Markdown => [MARKDOWN, &[]],
            Self::Html => [HTML, ASSETS],
        }
    }
}

pub struct Templates<'a> {
    environment: Environment<'a>,
    format: Format,
    overrides: &'a [Arc<Source>],
}

impl<'a> Templates<'a> {
    pub fn new(format: Format, overrides: &'a [Arc<Source>]) -> Result<Self, Diagnostic> {
        let mut templates = Self { environment: Environment::new(), format, overrides };
        templates.compile().map_err(|error| templates.diagnostic(&error))?;
        Ok(templates)
    }

    /// Renders a template, which is named without its extension.
    pub fn render(&self, name: &str, context: Value) -> Result<String, Diagnostic> {
        let template =
            self.environment.get_template(&format!("{name}.{}", self.format.extension()));
        template
            .and_then(|template| template.render(context))
            .map_err(|error| self.diagnostic(&error))
    }

    pub fn assets(&self) -> impl Iterator<Item = (String, String)> {
        let [_, assets] = self.format.files();
        assets.iter().map(|&(name, text)| (name.to_owned(), self.text(name, text)))
    }

    fn compile(&mut self) -> Result<(), minijinja::Error> {
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?;
        self.environment.set_syntax(syntax);
        self.environment.set_undefined_behavior(UndefinedBehavior::Strict);
        // Every value comes escaped, for Markdown as for HTML.
        self.environment.set_auto_escape_callback(|_| AutoEscape::None);
        let [files, _] = self.format.files();
        files.iter().try_for_each(|&(name, text)| {
            self.environment.add_template_owned(name, self.text(name, text))
        })
    }

    fn text(&self, name: &str, built_in: &str) -> String {
        self.overriding(name).map_or(built_in, |source| source.text()).replace("\r\n", "\n")
    }

    fn overriding(&self, name: &str) -> Option<&'a Arc<Source>> {
        self.overrides.iter().find(|source| source.path().ends_with(name))
    }

    fn diagnostic(&self, error: &minijinja::Error) -> Diagnostic {
        let causes = std::iter::successors(Some(error), |outer| {
            std::error::Error::source(*outer)?.downcast_ref()
        });
        let error = causes.last().unwrap_or(error);
        let place = error.name().and_then(|name| self.overriding(name)).zip(error.line());
        let location = place.map(|(source, line)| {
            let before = source.text().split_inclusive('\n').take(line.saturating_sub(1));
            let start = before.map(str::len).sum();
            source.locate(Span::new(start, source.line_at(start).end()))
        });
        Diagnostic { location, ..Diagnostic::error("template", error.to_string()) }
    }
}
