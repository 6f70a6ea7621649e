//! Mistakes in a command, and those that only show while it runs.

use crate::support::Folder;

const RULES: &str = "\
stat allies = 0
rule dread(level in [10, 15, 20] = 10, cause: text = \"it\")
  say {level} for {cause}
table shock
  \"corpse\" = 3
table loot: d4
  1-3: Dust.
  4: Gold.
    share(2d6)
rule share(coins)
  say {coins / allies} each
rule search
  if d20 > 10: roll loot
";

#[test]
fn slips_in_a_command() {
    let folder = Folder::new();
    folder.write("rules.tbl", RULES);
    let commands = [
        "dred 20",
        "dread 12",
        "share 20 +5",
        "shock corpse",
        "roll loot 3",
        "allies 3",
        "roll 2d6",
        "'if allies = 0: search'",
    ];
    insta::assert_snapshot!(commands.map(|command| folder.transcript(&format!("run rules.tbl {command}"))).join("\n"));
}

#[test]
fn a_named_argument_may_have_spaces_around_its_sign() {
    let folder = Folder::new();
    folder.write("rules.tbl", RULES);
    for words in ["level=20 rats", "level = 20 rats", "'level= 20' rats", "cause = rats level =20"] {
        let typed = format!("run rules.tbl -q \"dread {}\"", words.replace('\'', ""));
        assert_eq!(folder.run(&typed).stdout, "20 for rats\n", "{typed}");
        assert_eq!(folder.run(&format!("run rules.tbl -q dread {words}")).stdout, "20 for rats\n", "{words}");
    }
}

#[test]
fn a_failure_while_running_shows_its_way_its_dice_and_its_seed() {
    let folder = Folder::new();
    folder.write("rules.tbl", RULES);
    let failed = (1..200)
        .map(|seed| folder.run(&format!("run rules.tbl search --seed {seed}")))
        .find(|ran| ran.status == Some(1));
    insta::assert_snapshot!(failed.unwrap().printed());
}
