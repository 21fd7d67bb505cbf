//! Prints the packages that the patterns on the command line match, with their folders and files.
//! The conformance suite compares this with `go list`.

use typekube_loader::Loader;
use typekube_syntax::Diagnostic;

fn main() -> Result<(), Vec<Diagnostic>> {
    let patterns: Vec<String> = std::env::args().skip(1).collect();
    let loader = Loader::new(&std::env::current_dir().unwrap_or_default(), None);
    for found in loader.find(&patterns)? {
        let names: Vec<&str> = found.package.files()?.iter().map(|file| file.name()).collect();
        if !names.is_empty() {
            println!(
                "{} {} {}",
                found.package.import_path(),
                found.package.dir().display(),
                names.join(",")
            );
        }
    }
    Ok(())
}
