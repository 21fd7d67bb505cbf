//! Kubernetes' `cmd/genswaggertypedocs`.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use typekube_emit::swagger_doc::{self, Layout, StructDoc, Style};
use typekube_syntax::{Diagnostic, parse};

use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;

/// Stand in for genswaggertypedocs: one file's SwaggerDoc methods, without a header or gofmt
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Example:\n  typekube genswaggertypedocs -s types.go -f -"
)]
pub struct Args {
    /// The Go file that declares the types
    #[arg(short = 's', long, value_name = "FILE")]
    type_src: Option<PathBuf>,

    /// Where the result goes; - is standard output
    #[arg(short = 'f', long, value_name = "FILE", default_value = "-")]
    func_dest: PathBuf,

    /// List what is undocumented, and exit with its count (at most 255)
    #[arg(short = 'v', long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    verify: Option<bool>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        let Some(path) = &self.type_src else {
            report.set_exit_code(255);
            return Err(Diagnostic::usage("no source file is named")
                .help("add `-s types.go`")
                .into());
        };
        let source = typekube_loader::read_lines(path)?;
        source.check_line_ends()?;
        let file = parse(&source)?;
        let structs = Style::Kubernetes.structs(&[&file]);
        let is_verifying = self.verify == Some(true);
        let mut text = String::new();
        match is_verifying {
            true => text.extend(structs.iter().flat_map(missing_lines)),
            false => swagger_doc::methods(&mut text, &structs, Layout::Unformatted),
        }
        let missing = if is_verifying { text.lines().count() } else { 0 };
        match self.func_dest.as_os_str() == "-" {
            true => output::print(&text)?,
            false => output::write(&[Output { path: self.func_dest, text }])?,
        }
        // Upstream's count wraps, so that 256 missing comments pass.
        report.set_exit_code(u8::try_from(missing).unwrap_or(u8::MAX));
        Ok(())
    }
}

/// Scripts parse these lines, so their wording is fixed.
fn missing_lines(doc: &StructDoc) -> impl Iterator<Item = String> {
    let name = &doc.this.name;
    let this = doc
        .this
        .text
        .is_empty()
        .then(|| format!("Missing documentation for the struct itself: {name}\n"));
    let fields = doc.fields.iter().filter(|field| field.text.is_empty());
    this.into_iter().chain(fields.map(move |field| {
        format!("In struct: {name}, field documentation is missing: {}\n", field.name)
    }))
}
