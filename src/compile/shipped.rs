//! The rulesets that are built into the program.

/// The name and text of each.
pub const BUILT_IN_RULESETS: &[(&str, &str)] = &[
    ("hierarchy_of_terror", include_str!("../../rulesets/hierarchy_of_terror.tbl")),
    ("lotfp_dread", include_str!("../../rulesets/lotfp_dread.tbl")),
];
