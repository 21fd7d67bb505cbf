//! Prints each JSON value on standard input as a YAML document, for the conformance suite.

use serde_json::{Deserializer, Value};

fn main() -> serde_json::Result<()> {
    let mut out = String::new();
    for value in Deserializer::from_reader(std::io::stdin().lock()).into_iter::<Value>() {
        out.push_str("---\n");
        typekube_emit::yaml::write(&mut out, &value?);
    }
    print!("{out}");
    Ok(())
}
