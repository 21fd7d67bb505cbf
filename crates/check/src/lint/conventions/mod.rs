//! Kubernetes' API conventions: what kube-api-linter checks by default, under the same names.

mod array_of_struct;
mod comment_start;
mod conditions;
mod default_or_required;
mod defaults;
mod duplicate_markers;
mod integers;
mod json_tags;
mod no_durations;
mod no_floats;
mod no_maps;
mod no_nullable;
mod no_phase;
mod no_references;
mod no_timestamp;
mod non_pointer_structs;
mod optional_fields;
mod optional_or_required;
mod required_fields;
mod ssa_tags;
mod unique_markers;

use super::Rule;

pub const RULES: &[Rule] = &[
    comment_start::RULE,
    json_tags::RULE,
    no_phase::RULE,
    no_timestamp::RULE,
    no_references::RULE,
    integers::RULE,
    no_floats::RULE,
    no_durations::RULE,
    no_maps::RULE,
    no_nullable::RULE,
    array_of_struct::RULE,
    ssa_tags::RULE,
    conditions::RULE,
    optional_or_required::RULE,
    optional_fields::RULE,
    required_fields::RULE,
    non_pointer_structs::RULE,
    default_or_required::RULE,
    defaults::RULE,
    duplicate_markers::RULE,
    unique_markers::RULE,
];
