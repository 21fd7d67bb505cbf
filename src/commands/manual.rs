//! `typekube completions` and `typekube man`: the command line's own help, for shells and for man.

use std::path::{Path, PathBuf};

use clap::Command;
use clap_complete::Shell;
use typekube_syntax::Diagnostic;

use crate::cli::Outcome;
use crate::output::{self, Output};

/// Print the script that lets a shell complete typekube's commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  typekube completions fish > ~/.config/fish/completions/typekube.fish"
)]
pub struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

/// Write the man pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube man ~/.local/share/man/man1")]
pub struct Man {
    /// Where typekube.1 goes, and a page for each command
    dir: PathBuf,
}

impl Completions {
    pub fn run(&self, mut typekube: Command) -> Outcome {
        let (name, mut script) = (typekube.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut typekube, name, &mut script);
        Ok(output::print(&String::from_utf8_lossy(&script))?)
    }
}

impl Man {
    pub fn run(&self, typekube: Command) -> Outcome {
        let mut typekube = typekube.disable_help_subcommand(true);
        typekube.build();
        let commands = std::iter::once(&typekube).chain(typekube.get_subcommands());
        let pages = commands.map(|command| page(command, &self.dir));
        output::write(&pages.collect::<Result<Vec<_>, _>>()?)
    }
}

fn page(command: &Command, dir: &Path) -> Result<Output, Diagnostic> {
    let page = clap_mangen::Man::new(command.clone())
        .source(concat!("typekube ", env!("CARGO_PKG_VERSION")));
    let (path, mut roff) = (dir.join(page.get_filename()), Vec::new());
    page.render(&mut roff).map_err(|cause| Diagnostic::io("write", &path, &cause))?;
    Ok(Output { path, text: String::from_utf8_lossy(&roff).into_owned() })
}
