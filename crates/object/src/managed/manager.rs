//! Who makes a write.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::field::{FieldError, Path};

/// In bytes.
const LONGEST_NAME: usize = 128;

/// Who makes a write, and how.
#[derive(Clone, Copy, Debug)]
pub struct Manager<'a> {
    /// What `managedFields` calls it.
    pub name: &'a str,
    /// What its document means.
    pub operation: Operation,
}

/// The two ways to own fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The document is the whole object. The manager takes the fields that it changes.
    Update,
    /// The document is all that the manager wants, and is merged with the object.
    Apply {
        /// Whether to take fields from their owners, and not report a conflict.
        force: bool,
    },
}

impl Manager<'_> {
    /// The name of a client that gives none.
    pub fn name_of_agent(user_agent: &str) -> String {
        let product = user_agent.chars().take_while(|&char| char != '/');
        let mut name: String = product.filter(|&char| is_printable(char)).collect();
        while name.len() > LONGEST_NAME {
            name.pop();
        }
        if name.is_empty() { "unknown".to_owned() } else { name }
    }

    /// Adds what is wrong with a name.
    pub fn check_name(name: &str, path: Path, errors: &mut Vec<FieldError>) {
        if name.len() > LONGEST_NAME {
            errors.push(FieldError::too_long(path, LONGEST_NAME));
        }
        let faults = name.char_indices().filter(|&(_, char)| !is_printable(char));
        errors.extend(faults.take(LONGEST_NAME).map(|(at, char)| {
            let detail = format!("invalid character U+{:04X} (at position {at})", u32::from(char));
            FieldError::invalid(path, name, detail)
        }));
    }
}

/// As Go has it.
fn is_printable(char: char) -> bool {
    char == ' '
        || !matches!(
            get_general_category(char),
            Category::Control
                | Category::Format
                | Category::PrivateUse
                | Category::Unassigned
                | Category::SpaceSeparator
                | Category::LineSeparator
                | Category::ParagraphSeparator
        )
}
