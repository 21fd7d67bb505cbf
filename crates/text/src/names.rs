//! The syntaxes of names. Each function returns what is wrong, in the server's words.

const LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

/// A DNS subdomain of RFC 1123, as most objects' names are.
pub fn subdomain(name: &str) -> Vec<String> {
    let mut faults = longer_than(253, name);
    if !name.split('.').all(is_label) {
        faults.push(format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
             '-' or '.', and must start and end with an alphanumeric character (e.g. \
             'example.com', regex used for validation is '{LABEL}(\\.{LABEL})*')"
        ));
    }
    faults
}

/// A DNS label of RFC 1123, as a namespace's name is.
pub fn label(name: &str) -> Vec<String> {
    let mut faults = longer_than(63, name);
    if !name.split('.').all(is_label) {
        faults.push(format!(
            "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or \
             '-', and must start and end with an alphanumeric character (e.g. 'my-name',  or \
             '123-abc', regex used for validation is '{LABEL}')"
        ));
    } else if name.contains('.') {
        faults.push("must not contain dots".to_owned());
    }
    faults
}

/// A DNS label of RFC 1035, which begins with a letter, as a Service's name does.
pub fn label_1035(name: &str) -> Vec<String> {
    let mut faults = longer_than(63, name);
    if !is_label(name) || name.starts_with(|first: char| first.is_ascii_digit()) {
        faults.push(
            "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start \
             with an alphabetic character, and end with an alphanumeric character (e.g. \
             'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')"
                .to_owned(),
        );
    }
    faults
}

/// The name of a kind.
pub fn kind(name: &str) -> Vec<String> {
    let faults = label_1035(&name.to_lowercase());
    let fault = || format!("may have mixed case, but should otherwise match: {}", faults.join(","));
    (!faults.is_empty()).then(fault).into_iter().collect()
}

/// Whatever can stand in a URL's path, as a Role's name must.
pub fn path_segment(name: &str) -> Vec<String> {
    if name == "." || name == ".." {
        return vec![format!("may not be '{name}'")];
    }
    let found = ['/', '%'].into_iter().filter(|&char| name.contains(char));
    found.map(|char| format!("may not contain '{char}'")).collect()
}

/// A name with an optional prefix, as the key of a label is: `example.com/Tier`.
pub fn qualified(key: &str) -> Vec<String> {
    const SYNTAX: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start \
        and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex \
        used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
    let (prefix, name) = key.split_once('/').map_or((None, key), |(one, two)| (Some(one), two));
    if name.contains('/') {
        return vec![format!(
            "a qualified name {SYNTAX} with an optional DNS subdomain prefix and '/' (e.g. \
             'example.com/MyName')"
        )];
    }
    let empty = || vec!["must be non-empty".to_owned()];
    let of_prefix = match prefix {
        None => Vec::new(),
        Some("") => empty(),
        Some(prefix) => subdomain(prefix),
    };
    let mut of_name = if name.is_empty() { empty() } else { longer_than(63, name) };
    if !is_word(name) {
        of_name.push(SYNTAX.to_owned());
    }
    let of_prefix = of_prefix.into_iter().map(|fault| format!("prefix part {fault}"));
    of_prefix.chain(of_name.into_iter().map(|fault| format!("name part {fault}"))).collect()
}

/// The value of a label.
pub fn label_value(value: &str) -> Vec<String> {
    let mut faults = longer_than(63, value);
    if !value.is_empty() && !is_word(value) {
        faults.push(
            "a valid label must be an empty string or consist of alphanumeric characters, '-', \
             '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  \
             or 'my_value',  or '12345', regex used for validation is \
             '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')"
                .to_owned(),
        );
    }
    faults
}

fn longer_than(most: usize, name: &str) -> Vec<String> {
    let is_long = name.len() > most;
    is_long.then(|| format!("must be no more than {most} characters")).into_iter().collect()
}

fn is_label(name: &str) -> bool {
    is_joined(name, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

fn is_word(name: &str) -> bool {
    is_joined(name, u8::is_ascii_alphanumeric, b"-_.")
}

/// Whether it is made of letters, with joiners anywhere but at its ends.
fn is_joined(name: &str, is_letter: fn(&u8) -> bool, joiners: &[u8]) -> bool {
    let bytes = name.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(is_letter))
        && bytes.iter().all(|byte| is_letter(byte) || joiners.contains(byte))
}
