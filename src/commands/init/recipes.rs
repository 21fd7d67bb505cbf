//! The calls of controller-gen in a Makefile, read without running anything.

use std::collections::HashMap;

/// Stands for what only `make` or a shell could work out.
pub const UNKNOWN: char = '\u{fffd}';
/// Variables may refer to each other, in a circle too.
const MOST_EXPANSIONS: usize = 1000;

#[derive(Debug, PartialEq)]
pub struct Call {
    pub target: String,
    pub arguments: Vec<String>,
}

type Variables<'a> = HashMap<&'a str, String>;

pub fn calls(makefile: &str) -> Vec<Call> {
    let joined = makefile.replace("\r\n", "\n").replace("\\\n", " ");
    let mut variables = Variables::from([("CURDIR", ".".into()), ("PWD", ".".into())]);
    let (mut target, mut recipes) = ("", Vec::new());
    // For each that is open, whether it is known to be met.
    let mut conditions: Vec<bool> = Vec::new();
    for line in joined.lines() {
        if let Some(recipe) = line.strip_prefix('\t') {
            recipes.push((target, recipe.trim_start_matches(['@', '-', '+', ' '])));
            continue;
        }
        let code = line.split('#').next().unwrap_or_default();
        let mut words = code.split([' ', '\t', '(']).filter(|word| !word.is_empty());
        let (first, second) = (words.next().unwrap_or_default(), words.next());
        match first {
            "ifeq" | "ifneq" | "ifdef" => conditions.push(false),
            "ifndef" => conditions.push(second.is_some_and(|name| !variables.contains_key(name))),
            "else" => conditions.last_mut().into_iter().for_each(|is_met| *is_met = false),
            "endif" => drop(conditions.pop()),
            _ => {}
        }
        match code.split_once('=') {
            Some((left, value)) if !left.trim_end_matches(':').contains(':') => {
                let value = if conditions.iter().all(|&is_met| is_met) {
                    value.trim().to_owned()
                } else {
                    UNKNOWN.into()
                };
                assign(&mut variables, left, &value);
            }
            _ => target = code.split_once(':').map_or(target, |(name, _)| name.trim()),
        }
    }
    // Whatever its value, this is the program.
    variables.insert("CONTROLLER_GEN", "controller-gen".into());
    let calls = recipes.into_iter().flat_map(|(target, recipe)| {
        let found = arguments_in(&expand(recipe, &variables)).into_iter();
        found.map(|arguments| Call { target: target.to_owned(), arguments })
    });
    calls.collect()
}

fn assign<'a>(variables: &mut Variables<'a>, left: &'a str, value: &str) {
    let Some(name) = left.trim_end_matches(['?', ':', '+', '!']).split_whitespace().next_back()
    else {
        return;
    };
    let value = match (left.chars().next_back(), variables.get(name)) {
        (Some('?'), Some(_)) => return,
        (Some('+'), Some(earlier)) => format!("{earlier} {value}"),
        (Some('!'), _) => UNKNOWN.to_string(),
        (Some(':'), _) => expand(value, variables),
        _ => value.to_owned(),
    };
    variables.insert(name, value);
}

fn expand(text: &str, variables: &Variables) -> String {
    let (mut expanded, mut rest) = (String::new(), text.to_owned());
    for _ in 0..MOST_EXPANSIONS {
        let Some((before, after)) = rest.split_once('$') else { return expanded + &rest };
        expanded.push_str(before);
        let (name, after) = reference(after);
        let value = variables.get(if name == "shell pwd" { "PWD" } else { name });
        expanded.extend(value.is_none().then_some(UNKNOWN));
        rest = format!("{}{after}", value.map_or("", String::as_str));
    }
    UNKNOWN.to_string()
}

/// Splits the text after a `$` into what it names and what follows.
fn reference(text: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
        if depth <= 0 {
            let (name, after) = text.split_at(at + letter.len_utf8());
            return (name.trim_matches(['(', '{', ')', '}']), after);
        }
    }
    (text, "")
}

/// The arguments of each call in a line of shell. After a `cd`, its paths would mean other folders.
fn arguments_in(line: &str) -> Vec<Vec<String>> {
    let mut commands = vec![Vec::new()];
    for word in shlex::split(line).unwrap_or_default() {
        let is_operator = word.starts_with(['&', '|', '>', ';']) || word.starts_with("2>");
        let is_last = is_operator || word.ends_with(';');
        if let Some(command) = commands.last_mut().filter(|_| !is_operator) {
            command.push(word.trim_end_matches(';').to_owned());
        }
        commands.extend(is_last.then(Vec::new));
    }
    let stays =
        |command: &Vec<String>| !command.iter().any(|word| word.trim_start_matches('(') == "cd");
    let arguments = |command: Vec<String>| {
        let program = command.iter().position(|word| {
            word.rsplit('/').next().is_some_and(|name| name.starts_with("controller-gen"))
        })?;
        let is_launcher = |word: &String| {
            word.contains(['=', UNKNOWN]) || ["go", "run", "tool"].contains(&&**word)
        };
        command[..program].iter().all(is_launcher).then(|| command[program + 1..].to_vec())
    };
    commands.into_iter().take_while(stays).filter_map(arguments).collect()
}

#[cfg(test)]
mod tests {
    fn calls(makefile: &str) -> Vec<String> {
        let calls = super::calls(makefile).into_iter();
        calls.map(|call| format!("{}: {}", call.target, call.arguments.join(" "))).collect()
    }

    #[test]
    fn variables_quotes_and_continued_lines_are_read_as_make_reads_them() {
        let makefile = "OPTIONS ?= \"crd:maxDescLen=0\"\r\nOPTIONS ?= no\r\nOPTIONS += webhook # too\r\n\
            YEAR ?= $(shell date +%Y)\r\nOUT := $(shell pwd)/a\r\nOUT := ${OUT}/b\r\n\
            manifests: controller-gen ## x=y\r\n\t@\"$(CONTROLLER_GEN)\" $(OPTIONS) \\\r\n\
            \t\tpaths=\"./a;./b\" output:dir=$(OUT) object:year=$(YEAR)\r\n";
        let expected = "manifests: crd:maxDescLen=0 webhook paths=./a;./b output:dir=./a/b object:year=\u{fffd}";
        assert_eq!(calls(makefile), [expected]);
    }

    #[test]
    fn what_a_condition_sets_is_unknown() {
        let makefile = "A = crd\nifeq ($(X),1)\nA = crd:maxDescLen=0\nendif\nifndef B\nB = webhook\nendif\n\
            all:\n\tcontroller-gen $(A) $(B)\n";
        assert_eq!(calls(makefile), ["all: \u{fffd} webhook"]);
    }

    #[test]
    fn only_calls_in_the_makefiles_own_folder_count() {
        let makefile = "A = $(A)$(A)\nall:\n\tgo run x/controller-gen@v1 crd; bin/controller-gen object > log\n\
            \tcd api && $(CONTROLLER_GEN) webhook\n\ttest -s bin/controller-gen || true\n\techo $(A) $\n";
        assert_eq!(calls(makefile), ["all: crd", "all: object"]);
    }
}
