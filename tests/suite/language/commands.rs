//! `run` and `roll`: short forms, flags and output.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, tablet};

const RULES: &str = r#"time turn
stat coins = 2 in 0..
stat mood = "calm" in ["calm", "very uneasy"]
stat bond[text] in 0..9
shared stat doom = 0
condition marked

rule greet(times = 1, name = "nobody")
  return "{times} {name}"

rule pair(first: text, second: text)
  return "{first}/{second}"

rule pay(cost)
  if cost > coins: refuse You cannot afford {cost}.
  coins -= cost
  say Paid.
  return coins

rule wait
  next turn

table omen: d4
  1-3: crows
  4+: a dead calm

table ghost
  columns who | dread: number
  - the bride | 3
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("r.tbl", RULES);
    folder
}

fn value(arguments: &str) -> Value {
    folder().run(&format!("run r.tbl {arguments} --json")).succeeded().json()["value"].take()
}

#[test]
fn words_fill_parameters() {
    for (arguments, expected) in [
        ("greet", "1 nobody"),
        ("greet 2 the walking dead", "2 the walking dead"),
        ("'greet 2 \"the dead\"'", "2 the dead"),
        ("greet name=old Tom times=3", "3 old Tom"),
        ("greet -2 Ada", "-2 Ada"),
        ("greet '1 + 2' Ada", "3 Ada"),
        ("'greet (1 + 2) Ada'", "3 Ada"),
        ("'greet(4, \"Bram\")'", "4 Bram"),
        ("greet 1 'one; two'", "1 one; two"),
        ("greet 1 \"it's {odd}\"", "1 it's {odd}"),
        ("pair 'old Tom' 'young Tom'", "old Tom/young Tom"),
        ("'repeat 2: pay 1; greet coins left'", "0 left"),
    ] {
        assert_eq!(value(arguments), expected, "{arguments}");
    }
}

#[test]
fn a_table_takes_a_modifier_and_says_its_row() {
    assert_eq!(value("omen + 3 --dice 1"), "a dead calm");
    assert_eq!(value("--dice 4 omen -2"), "crows");
    assert_eq!(value("ghost"), json!({"who": "the bride", "dread": 3}));
    assert_eq!(folder().run("run r.tbl omen --dice 1 -q").stdout, "crows\n");
    assert_eq!(folder().run("run r.tbl ghost -q --seed 1").stdout, "who: the bride\ndread: 3\n");
}

#[test]
fn given_values_make_the_character() {
    let run = folder()
        .run("run r.tbl 'doom += 1' --set 'mood=very uneasy' --set 'bond[Old Tom]=4' --set doom=6 --json")
        .succeeded()
        .json();
    assert_eq!(run["characters"][0]["stats"], json!({"coins": 2, "mood": "very uneasy", "bond": {"Old Tom": 4}}));
    assert_eq!(run["shared"], json!({"doom": 7}));
}

#[test]
fn a_prefix_makes_a_party_and_time_moves_once() {
    let run =
        folder().run("run r.tbl 'Ada, Old Tom: gain marked for 3 turns; next turn; pay 1' --json").succeeded().json();
    assert_eq!(run["value"], json!([1, 1]));
    assert_eq!(run["characters"][1]["name"], "Old Tom");
    assert_eq!(run["characters"][1]["conditions"][0]["left"], 2);
}

#[test]
fn a_refused_repeat_ends_the_repeating_and_changes_nothing() {
    let run = folder().run("run r.tbl 'doom += 1; pay 1' --times 5 --json").succeeded().json();
    assert_eq!(
        (&run["times"], &run["shared"]["doom"], &run["said"]),
        (&json!(2), &json!(2), &json!(["Paid.", "Paid."]))
    );
    assert_eq!(run["refused"], "You cannot afford 1.");
}

#[test]
fn mistakes_in_a_command_point_at_it() {
    let commands = [
        "pay 1 +5",
        "pay",
        "omen 3",
        "pya 1",
        "pay 3",
        "'Ada, Bram: wait'",
        "pay 1 --set coins=-1",
        "pay 1 --set mood=glad",
        "omen --dice 1,2",
        "coins --until 'coins > 5'",
    ];
    insta::assert_snapshot!(
        commands
            .map(|command| folder().transcript(&format!(
                "run r.tbl {command}{}",
                if command.contains("--dice") { "" } else { " --seed 1" }
            )))
            .join("\n")
    );
}

#[test]
fn wrong_flags_exit_with_2() {
    for arguments in
        ["roll d6 -n 0", "roll d6 --dice x", "roll d6 --seed 1 --dice 2", "run lotfp_dread --set wisdom", "roll"]
    {
        assert_eq!(tablet(arguments).status, Some(2), "{arguments}");
    }
}

#[test]
fn the_trace_marks_what_became_of_each_die() {
    let rolls = [
        "4d6kh3 --dice 1,5,3,6",
        "'2d6! + 1' --dice 6,2,4",
        "'2d6!!' --dice 6,2,4",
        "2d6rr1min3 --dice 1,2,5",
        "-2d6 - -1 --dice 2,3",
        "'d20 >= 2d6' --dice 9,4,4",
    ];
    insta::assert_snapshot!(rolls.map(|roll| Folder::new().transcript(&format!("roll {roll}"))).concat());
}

#[test]
fn trials_stream_one_a_line_and_the_first_is_the_plain_run() {
    let lines = tablet("roll 3d100 -n 50 --seed 9 -q").succeeded().stdout;
    assert_eq!(lines.lines().count(), 50);
    assert_eq!(lines.lines().next(), tablet("roll 3d100 --seed 9 -q").stdout.lines().next());
    let documents = tablet("roll 3d100 -n 50 --seed 9 --json").succeeded().stdout;
    assert!(
        documents
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["value"].to_string())
            .eq(lines.lines())
    );
    assert_eq!(tablet("roll d6 -n 3 --dice 4,5,6 -q").succeeded().stdout, "4\n5\n6\n");
}

#[test]
fn a_drawn_seed_is_shown_and_repeats_the_run() {
    let first = tablet("roll 20d20").succeeded().stdout;
    let (rolled, seed) = first.rsplit_once("seed ").unwrap();
    assert_eq!(tablet(&format!("roll 20d20 --seed {seed}")).stdout, rolled);
}

#[test]
fn colour_is_only_for_those_who_ask() {
    assert!(!tablet("run lotfp_dread --seed 1").stdout.contains('\x1b'));
    assert!(tablet("run lotfp_dread --seed 1 --color always").stdout.contains("\x1b[1m"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = Folder::new()
        .command("roll d6 -q --seed 1 -n 999999999999")
        .current_dir(".")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
