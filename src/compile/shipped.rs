//! The rulesets that are built into the program.

/// The name and text of each.
pub const BUILT_IN_RULESETS: &[(&str, &str)] = &[
    ("deep_shift", include_str!("../../rulesets/deep_shift.tbl")),
    ("hierarchy_of_terror", include_str!("../../rulesets/hierarchy_of_terror.tbl")),
    ("hollow_house", include_str!("../../rulesets/hollow_house.tbl")),
    ("lotfp_dread", include_str!("../../rulesets/lotfp_dread.tbl")),
];
