//! The programs in `wrong/` have one mistake each, and those in `right/` only look as if they might.

use super::{check, codes, programs_in};
use crate::support::{Folder, project_path, tablet};

/// Runs the program in one of the folders beside this file, and gives its status and all that it printed.
fn run_in(folder: &str, arguments: &str) -> (bool, String) {
    let place = project_path("tests/suite/diagnostics").join(folder);
    let output = Folder::new().command(arguments).current_dir(place).output().unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
fn one_mistake_gets_one_message_with_help() {
    let programs = programs_in("wrong");
    assert!(programs.len() >= 80);
    for families in programs.chunk_by(|(a, _), (b, _)| family(a) == family(b)) {
        let mut shown = String::new();
        for (name, _) in families {
            let (passed, printed) = run_in("wrong", &format!("check --strict {name}"));
            let verdict = if name.starts_with("warn_") { ": 1 warning\n" } else { ": 1 error\n" };
            assert!(!passed && printed.ends_with(verdict) && printed.contains("help: "), "{printed}");
            shown += &format!("━━ {name}\n{}\n\n", printed.rsplit_once(name).unwrap().0.trim_end());
        }
        insta::with_settings!({ filters => vec![(r"\\(\w+\.tbl)", "/$1")], omit_expression => true }, {
            insta::assert_snapshot!(family(&families[0].0), shown);
        });
    }
}

/// Programs whose names start with the same word share a snapshot.
fn family(name: &str) -> &str {
    name.split(['_', '.']).next().unwrap()
}

#[test]
fn the_line_that_the_help_shows_has_no_slip_left() {
    let mut mended = 0;
    for (name, text) in programs_in("wrong") {
        let (_, report) = check(&text);
        let Some(first) = report.diagnostics().first().filter(|first| first.help.starts_with("Write `")) else {
            continue;
        };
        let Some(fix) = first.fixes.first() else { continue };
        let mut text = text.clone();
        text.replace_range(fix.span.range(), &fix.text);
        let (_, after) = check(&text);
        let line = report.place(first).unwrap().line;
        let on_that_line = after.diagnostics().iter().filter(|left| after.place(left).unwrap().line == line);
        let mut slips = on_that_line
            .map(|left| left.code.name())
            .filter(|code| code.starts_with("syntax") || code.starts_with("reading"));
        assert_eq!(slips.next(), None, "{name}:\n{text}");
        mended += 1;
    }
    assert!(mended > 60, "{mended}");
}

#[test]
fn independent_mistakes_are_all_reported_in_one_run() {
    let text = "\
stat nerve = 10 in 20..0
table omen: d6 + 1
  2-3: Crows gather.
  5-7: Fog.
table ghost: d12
  1-5: the bride
  5-9: the sweep
  9-12: the monk
rule watch
  if nerve = 0
    nevre -= 1
  You shiver.
rule echo
  echo
";
    let expected = [
        "value::reversed",
        "table::gap",
        "table::overlap",
        "table::overlap",
        "syntax::spelling",
        "name::unknown",
        "syntax::missing_say",
        "rule::endless",
    ];
    assert_eq!(codes(text), expected);
}

#[test]
fn a_missing_file_excuses_its_names_and_nothing_else() {
    let text = "use \"gone.tbl\"\noverride stat nerve = 3\ntable omen\n  1-3: {ghost}\n  3-6: Fog.\n";
    assert_eq!(codes(text), ["file::unreadable", "table::overlap"]);
}

#[test]
fn recursion_with_a_way_out_is_no_mistake() {
    for text in [
        "table ghost\n  - the shade of {ghost}\n  - a sailor\n",
        "table ghost\n  - [the shade of {ghost}|a sailor]\n",
        "rule knock\n  if d6 == 6: return\n  knock\n",
        "rule knock\n  if d6 == 6: refuse Enough.\n  knock\n",
        "rule knock\n  repeat d2 - 1: knock\n",
        "rule holds\n  return d6 > 3 or holds\n",
        "rule knock\n  for others: knock\n",
    ] {
        assert_eq!(codes(text), [""; 0], "{text}");
    }
}

#[test]
fn a_clash_may_be_settled_a_part_at_a_time() {
    let folder = Folder::new();
    folder.write("base.tbl", "table omen: d6\n  1-6: Crows\n");
    folder.write("rain.tbl", "use \"base.tbl\"\namend table omen\n  2-3: Rain\n");
    folder.write("hail.tbl", "use \"base.tbl\"\namend table omen\n  2-4: Hail\n");
    let half = "use \"rain.tbl\"\nuse \"hail.tbl\"\namend table omen\n  2: Sleet\n";
    assert!(folder.write("both.tbl", half).run("check both.tbl").stderr.contains("both change 3 in `omen`"));
    folder.write("both.tbl", format!("{half}amend table omen\n  3: Snow\n"));
    assert_eq!(folder.run("run both.tbl -q 'for n in 1..5: omen[n]'").stdout, "Crows\nSleet\nSnow\nHail\nCrows\n");
}

#[test]
fn right_programs_pass_their_own_tests() {
    for (name, _) in programs_in("right") {
        let (passed, printed) = run_in("right", &format!("test {name}"));
        assert!(passed && printed.contains('✓'), "{printed}");
    }
    let (passed, printed) = run_in("right", "check --strict names_keep_their_values.tbl");
    assert!(passed, "{printed}");
}

#[test]
fn built_in_rulesets_have_no_warnings() {
    for name in tablet::Ruleset::built_in_names() {
        tablet(&format!("check --strict {name}")).succeeded();
    }
}

#[test]
fn a_row_that_may_mean_two_rolls_gets_no_warning() {
    let head = "condition phobia(thing: text)\ntable phobias\n  - rats\n  - heights\ntable madness\n";
    for row in [
        "  - {p = phobias}\n    gain phobia(p)\n",
        "  - {phobias} or {phobias}\n    gain phobia(phobias)\n",
        "  - {phobias}\n    if d2 == 1: gain phobia(phobias)\n",
        "  - A new fear.\n    gain phobia(phobias)\n",
    ] {
        assert_eq!(codes(&format!("{head}{row}")), [""; 0], "{row}");
    }
}
