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

const SANITY: &str = "\
time round
stat sanity = 50
condition phobia(thing: text)
rule check(loss: split)
  sanity -= loss.pass
rule read_tome(pages, title: text = \"it\")
  say {pages} of {title}
";

#[test]
fn slips_at_the_table() {
    let folder = Folder::new();
    folder.write("rules.tbl", SANITY);
    folder.run("run rules.tbl --game night.game 'Harvey Walters, Ada, Bram: sanity'").succeeded();
    let commands = [
        "Ada check 0/1d4",
        "Harvey Walters sanity -= 1",
        "Ada and Bram: check 0/1",
        "Harvey: check 0/1",
        "everyone: check 0/1",
        "check 1 / 1d6",
        "read tome 40",
        "gain phobia rats",
        "gain phobia open spaces",
        "gain phobia \"rats\" for 2 rounds",
        "3 rounds",
    ];
    let in_game = commands.map(|command| format!("run rules.tbl --game night.game '{command}'"));
    let others = [
        "run rules.tbl Ada check 0/1",
        "run rules.tbl everyone: check 0/1",
        "run rules.tbl check 1/1 --until 'sanity = 0'",
        "play night.game",
    ];
    let lines = in_game.iter().map(String::as_str).chain(others);
    insta::assert_snapshot!(lines.map(|line| folder.transcript(line)).collect::<Vec<_>>().join("\n"));
    assert_eq!(folder.run("run rules.tbl -q read_tome 40 - old notes").stdout, "40 of - old notes\n");
    folder.write("signs.tbl", "rule sum(left, sign: text, right)\n  say {left}{sign}{right}\n");
    assert_eq!(folder.run("run signs.tbl -q sum 1 + 2").stdout, "1+2\n");
}

#[test]
fn a_ruleset_with_no_tests_says_how_to_run_those_of_its_base() {
    let folder = Folder::new();
    folder.write("rules.tbl", format!("{SANITY}test \"sane\"\n  expect sanity > 0\n"));
    folder.write("house.tbl", "use \"rules.tbl\"\noverride stat sanity = 60\n");
    let lines = ["test house.tbl", "test rules.tbl --with house.tbl"];
    insta::assert_snapshot!(lines.map(|line| folder.transcript(line)).join("\n"));
}
