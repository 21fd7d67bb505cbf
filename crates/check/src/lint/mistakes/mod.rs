//! What makes an API differ from what its source says, or makes a cluster refuse it.

mod cel_cost;
mod conflicting_types;
mod contradictory_markers;
mod crd_too_large;
mod curled_quotes;
mod dropped_enum_value;
mod duplicate_json_name;
mod enum_drift;
mod hidden_bound;
mod invalid_cel;
mod invalid_crd;
mod invalid_default;
mod invalid_marker;
mod invalid_pattern;
mod marker_spacing;
mod misplaced_marker;
mod missing_group;
mod missing_tag;
mod pruned_metadata;
mod recursive_type;
mod shadowed_enum;
mod unknown_marker;
mod unsupported_type;
mod versions;
mod versions_disagree;

use super::Rule;

pub const RULES: &[Rule] = &[
    curled_quotes::RULE,
    unknown_marker::RULE,
    misplaced_marker::RULE,
    invalid_marker::RULE,
    marker_spacing::RULE,
    contradictory_markers::RULE,
    shadowed_enum::RULE,
    hidden_bound::RULE,
    dropped_enum_value::RULE,
    enum_drift::RULE,
    missing_tag::RULE,
    duplicate_json_name::RULE,
    unsupported_type::RULE,
    recursive_type::RULE,
    conflicting_types::RULE,
    invalid_pattern::RULE,
    invalid_default::RULE,
    invalid_cel::RULE,
    cel_cost::RULE,
    invalid_crd::RULE,
    pruned_metadata::RULE,
    missing_group::RULE,
    versions::RULE,
    versions_disagree::RULE,
    crd_too_large::RULE,
];
