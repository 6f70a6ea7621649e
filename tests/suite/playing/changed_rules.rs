//! A game outlives its rules.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use super::{Night, VIGIL};

#[test]
fn a_new_stat_gets_its_first_value_once() {
    let night = Night::after("/new Ada nerve=4\n/new Bram");
    night.write("rules.tbl", format!("{VIGIL}stat grit = nerve * 2\nshared stat fate = d1000000\n"));
    let first = night.run_in_game("--json fate").succeeded();
    assert!(first.stderr.contains("Ada's `grit` starts at 8."), "{}", first.stderr);
    assert_eq!(night.value("fate"), first.json()["value"]);
    assert_eq!(night.value("all: grit"), json!([8, 20]));
}

#[test]
fn what_is_no_longer_declared_is_kept_reported_once_and_comes_back() {
    let night = Night::after("/new Ada bond[Mara]=5\nstartle 3; gain chilled for 2 hours; draw 2 from omen");
    night.write("rules.tbl", "ruleset \"Vigil\"\nstat awake = true\n");
    let first = night.play("awake = false").succeeded().stderr;
    for kept in ["`nerve`", "`bond`", "`doom`", "`chilled`", "`omen`"] {
        assert_eq!(first.matches(kept).count(), 1, "{first}");
    }
    assert_eq!(night.play("/new Bram\n/remove Bram").succeeded().stderr, "");
    night.write("rules.tbl", VIGIL);
    assert!(night.play("").succeeded().stderr.starts_with("Back in the game"));
    assert_eq!(night.value("[nerve, bond[\"Mara\"], doom, left(chilled), left(omen)]"), json!([7, 5, 1, 2, 3]));
    assert_eq!(night.value("awake"), false);
}

#[test]
fn a_value_that_no_longer_fits_is_kept_too() {
    let night = Night::after("/new Ada job=old sailor secret=5\ngain dread_of(\"rats\", 1); gain chilled for 1 night");
    let changed = VIGIL.replace("\"old sailor\"", "\"nun\"").replace("secret = 0", "secret = \"none\"");
    night.write("rules.tbl", changed.replace("thing: text", "thing").replace("hour < night", "hour"));
    assert_eq!(night.value("\"{job} {secret} {has dread_of} {has chilled}\""), "clerk none false false");
    night.write("rules.tbl", VIGIL);
    assert_eq!(night.value("\"{secret} {has dread_of} {has chilled}\""), "5 true true");
}

#[test]
fn new_bounds_hold_and_a_new_order_changes_nothing() {
    let night = Night::after("/new Ada nerve=9 secret=2");
    night.run_in_game("--dice 5 roll omen").succeeded();
    let reordered = VIGIL.replace("stat nerve = 10 in 0..10", "").replace("deck omen", "deck omen\n  - a hare");
    night.write("rules.tbl", format!("{reordered}stat NERVE = 5 in 0..5\n"));
    assert!(night.play("").stderr.contains("goes from 9 to 5"));
    assert_eq!(night.value("[nerve, secret]"), json!([5, 2]));
    assert_eq!(night.value("\"a mirror\" in (draw 5 from omen)"), false);
}

#[test]
fn only_a_related_ruleset_opens_a_game() {
    let opens = |old: &str, new: &str| {
        let night = Night::with_rules(old);
        night.run_in_game("1").succeeded();
        let (before, ran) = (night.bytes(), night.write("new.tbl", new).run("run new.tbl --game g.game 1"));
        if ran.status != Some(0) {
            ran.failed_with("game::wrong_ruleset");
            assert_eq!(night.bytes(), before);
        }
        ran.status == Some(0)
    };
    assert!(opens(VIGIL, "ruleset \"Vigil\"\nstat other = 1"));
    assert!(opens(VIGIL, &VIGIL.replace("Vigil", "Vigil, second edition")));
    assert!(opens("ruleset \"A\"\nstat hp = 1", "ruleset \"Our A\"\nuse \"rules.tbl\""));
    assert!(opens("stat hp = 1\nstat luck = 1", "stat hp = 1\nstat grit = 1"));
    assert!(!opens("stat hp = 1\nrule main\n  say a", "stat grit = 1\nrule main\n  say b"));
    assert!(!opens("ruleset \"A\"\nstat hp = 1", "ruleset \"B\"\nstat hp = 1"));
    assert!(!opens("use lotfp_dread", "use hierarchy_of_terror"));
}

#[test]
fn reload_takes_in_an_edit_and_survives_a_broken_one() {
    let night = Night::with_rules(VIGIL);
    let mut command = night.command("play rules.tbl --seed 1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut last_line_of = |lines: &str| {
        writeln!(stdin, "{lines}\nsay over").unwrap();
        stdout.by_ref().map(Result::unwrap).take_while(|line| line != "over").last().unwrap()
    };
    assert_eq!(last_line_of("startle 2\nnerve"), "8");
    night.write("rules.tbl", VIGIL.replace("nerve -= cost", "nerv -= cost"));
    assert_eq!(last_line_of("/reload\nstartle 2\nnerve"), "6");
    night.write("rules.tbl", VIGIL.replace("nerve -= cost", "nerve -= 2 * cost") + "stat grit = 1\n");
    assert_eq!(last_line_of("/reload\nstartle 2\nnerve"), "2");
    assert_eq!(last_line_of("/undo\n/undo\n[nerve, grit]"), "8 and 1");
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("Did you mean `nerve`?"));
    assert_eq!(output.status.code(), Some(1));
}
