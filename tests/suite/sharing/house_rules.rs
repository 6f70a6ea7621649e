use std::collections::BTreeSet;

use tablet::Ruleset;

use crate::support::{Folder, project_path};

/// The name and text of each example.
pub fn shipped() -> Vec<(String, String)> {
    let files = std::fs::read_dir(project_path("rulesets/house")).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())).collect()
}

#[test]
fn each_built_in_ruleset_has_an_example_that_works_alone() {
    let mut bases = BTreeSet::new();
    for (name, text) in shipped() {
        bases.extend(text.lines().filter_map(|line| line.strip_prefix("use ")).map(String::from));
        let folder = Folder::new();
        folder.write(&name, text);
        for job in ["check --strict", "fmt --check", "test", "run --seed 1"] {
            folder.run(&format!("{job} {name}")).succeeded();
        }
    }
    assert_eq!(bases, Ruleset::built_in_names().map(String::from).collect());
}

fn layers() -> Folder {
    let folder = Folder::new();
    folder.write("base.tbl", "stat nerve = 5\nrule rest\n  nerve += 1\ntable omen: d6\n  1-3: Crows\n  4-6: Moths\n");
    folder.write(
        "ada.tbl",
        "use \"base.tbl\"\nstat luck = 1\noverride rule rest\n  nerve += 2\namend table omen\n  3-4: Bells\n",
    );
    folder.write("bram.tbl", "use \"base.tbl\"\namend table omen\n  4: Owls\n  6: Fog\n");
    folder
}

#[test]
fn list_shows_what_each_file_adds_and_changes() {
    let folder = layers();
    insta::assert_snapshot!(folder.transcript("list ada.tbl --with bram.tbl"));
    let table = &folder.run("list ada.tbl --with bram.tbl --json").json()["tables"][0];
    assert_eq!(table["file"], "base.tbl");
    assert_eq!(table["changes"][1], serde_json::json!({ "kind": "amend", "file": "bram.tbl", "rows": ["4", "6"] }));
}

#[test]
fn a_clash_shows_both_house_rules() {
    let folder = layers();
    let ran = folder.write("both.tbl", "use \"ada.tbl\"\nuse \"bram.tbl\"\n").run("export both.tbl --to tbl");
    assert_eq!((ran.status, &*ran.stdout), (Some(1), ""));
    assert!(
        ["ada.tbl", "3-4: Bells", "bram.tbl", "4: Owls"].iter().all(|part| ran.stderr.contains(part)),
        "{}",
        ran.stderr
    );
}
