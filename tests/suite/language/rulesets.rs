//! What the two published rulesets print.

use serde_json::json;

use crate::support::{Folder, project_path, tablet};

fn transcripts(commands: &[&str]) -> String {
    commands.iter().map(|command| Folder::new().transcript(command)).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_built_in_ruleset_is_its_file_and_passes_its_tests() {
    for name in tablet::Ruleset::built_in_names() {
        let file = project_path(&format!("rulesets/{name}.tbl"));
        tablet(&format!("check --strict {name}")).succeeded();
        assert!(tablet(&format!("test {name} --json")).succeeded().json()["passed"].as_u64() > Some(0));
        assert_eq!(
            tablet(&format!("run {name} --seed 5")).succeeded().stdout,
            tablet(&format!("run '{}' --seed 5", file.display())).stdout
        );
    }
}

#[test]
fn dread() {
    insta::assert_snapshot!(transcripts(&[
        "run lotfp_dread --seed 4",
        "run lotfp_dread dread 20 --dice 15,13,4,1",
        "run lotfp_dread 'dread 15 rats; face_phobia; dread 10; next 2 turns; next day' --dice 2,20,1,2,19,3,20",
        "run lotfp_dread 'effect[10]; next 3 turns; dread 10' --dice 2,12,1",
    ]));
}

#[test]
fn terror() {
    insta::assert_snapshot!(transcripts(&[
        "run hierarchy_of_terror --seed 3",
        "run hierarchy_of_terror 'Ada, Bram: lose_sanity 13; next round' --dice 16,1,1,4,6",
        "run hierarchy_of_terror sanity_check 1/1d6 --until 'sanity < 5' --dice 3,1,20,5,12",
    ]));
}

#[test]
fn failing_dread_by_five_reaches_the_last_row() {
    let run = tablet("run lotfp_dread dread 20 --dice 15,13,4,1 --json").succeeded().json();
    assert_eq!(run["said"][0], "Against dread 20, you fail by 5.");
    assert_eq!(run["characters"][0]["stats"]["wisdom"], 9);
    assert_eq!(
        run["characters"][0]["conditions"],
        json!([{"name": "catatonic", "args": [], "left": 4, "clock": "turn"}])
    );
}

#[test]
fn a_failed_sanity_check_fills_the_pool() {
    let run =
        tablet("run hierarchy_of_terror sanity_check 0/1d4 --set wisdom=12 --dice 13,3,10 --json").succeeded().json();
    let character = &run["characters"][0];
    assert_eq!((&character["stats"]["sanity"], &character["stats"]["terror"]), (&json!(9), &json!(3)));
    assert_eq!(character["conditions"][0]["name"], "faltering");
}
