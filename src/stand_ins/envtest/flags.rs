//! Go-style flags, of which a stand-in knows only a few. The originals have hundreds.

use std::path::Path;
use std::str::FromStr;

use typekube_syntax::Diagnostic;

/// The flags that have not been taken yet, in the order given.
pub struct Flags(Vec<(String, String)>);

impl Flags {
    /// Reads `--name=value`, `--name value`, and `--name` for true.
    pub fn parse(arguments: Vec<String>) -> Result<Self, Diagnostic> {
        let (mut flags, mut arguments) = (Vec::new(), arguments.into_iter().peekable());
        while let Some(argument) = arguments.next() {
            // envtest's old templates leave empty arguments behind.
            if argument.is_empty() {
                continue;
            } else if !argument.starts_with('-') {
                return Err(Diagnostic::usage(format!("`{argument}` is not a flag"))
                    .help("write each as --name=value"));
            }
            let flag = argument.trim_start_matches('-');
            flags.push(match flag.split_once('=') {
                Some((name, value)) => (name.to_owned(), value.to_owned()),
                None => {
                    let value =
                        arguments.next_if(|next| !next.is_empty() && !next.starts_with('-'));
                    (flag.to_owned(), value.unwrap_or_else(|| "true".into()))
                }
            });
        }
        Ok(Self(flags))
    }

    /// Every value of a flag that is not empty.
    pub fn all(&mut self, name: &str) -> Vec<String> {
        let values = self.0.extract_if(.., |(own, _)| own == name).map(|(_, value)| value);
        values.filter(|value| !value.is_empty()).collect()
    }

    /// The items of a flag that may be repeated, and holds a list.
    pub fn list(&mut self, name: &str) -> Vec<String> {
        self.all(name).iter().flat_map(|value| value.split(',')).map(str::to_owned).collect()
    }

    /// A flag's last value.
    pub fn text(&mut self, name: &str) -> Option<String> {
        self.all(name).pop()
    }

    pub fn parsed<T: FromStr>(
        &mut self,
        name: &str,
        wanted: &str,
    ) -> Result<Option<T>, Diagnostic> {
        let refuse = |text| {
            Diagnostic::usage(format!("`{text}` is no value for --{name}"))
                .help(format!("give {wanted}"))
        };
        self.text(name).map(|text| text.parse().map_err(|_| refuse(text))).transpose()
    }

    /// The text of the file that a flag names.
    pub fn file(&mut self, name: &str) -> Result<Option<String>, Diagnostic> {
        self.text(name).map(|path| read(path.as_ref())).transpose()
    }

    /// Takes a flag that asks for nothing but what the stand-in does anyway.
    pub fn accept(&mut self, name: &str, is_met: impl Fn(&str) -> bool) {
        self.0.retain(|(own, value)| own != name || !is_met(value));
    }

    /// A warning for each flag that is left. A report shows it once, however often it was given.
    pub fn warnings(self, program: &str) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().map(move |(name, _)| {
            let message =
                format!("typekube's {program} cannot honour --{name}, and goes on without it");
            Diagnostic::warning("ignored-flag", message)
                .help(format!("`{program} --help` lists the flags that count"))
        })
    }
}

pub fn read(path: &Path) -> Result<String, Diagnostic> {
    std::fs::read_to_string(path).map_err(|cause| Diagnostic::io("read", path, &cause))
}
