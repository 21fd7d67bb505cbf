//! Prints the plural of each kind on standard input, for the conformance suite. The argument, if
//! there is one, is the text of an `inflections.json`.

fn main() -> std::io::Result<()> {
    let inflections = serde_json::from_str(std::env::args().nth(1).as_deref().unwrap_or("{}"))?;
    for kind in std::io::stdin().lines() {
        println!("{}", typekube_api::plural(&kind?, &inflections));
    }
    Ok(())
}
