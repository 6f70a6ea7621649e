//! Runs every example in `README.md` and `docs/`.
//!
//! - A `tablet` block is a whole ruleset that passes `check` and `test`; a `tablet,wrong` block must fail `check`.
//!   A first line `# file: NAME.tbl` saves it for the rest of its page, and `# add to: NAME.tbl` adds it to that file.
//! - A `console` block holds `$ tablet …` lines, each followed by what it prints, where a line `...` stands for any
//!   lines. A command may end in `< FILE` or `> FILE`.
//! - A block of any other kind is saved if the line above it is `<!-- file: NAME -->`, and is not run.
//!
//! `PAGE=docs/odds.md` tries one page. `REWRITE=docs/odds.md` also writes what its commands print into it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Folder, project_path};

const PROMPT: &str = "$ ";

#[test]
fn every_example_in_the_manual_is_true() {
    let rewritten = std::env::var("REWRITE").ok();
    let pages = rewritten.clone().or_else(|| std::env::var("PAGE").ok()).map_or_else(all_pages, |page| vec![page]);
    let mut faults = vec![];
    for name in pages {
        let page = std::fs::read_to_string(project_path(&name)).expect(&name).replace("\r\n", "\n");
        let mut trial = Trial::of(&page);
        if rewritten.is_some() {
            std::fs::write(project_path(&name), trial.corrected()).unwrap();
            trial.faults.retain(|fault| fault.correction.is_none());
        }
        let line = |fault: &Fault| page[..fault.at].matches('\n').count() + 1;
        faults.extend(trial.faults.iter().map(|fault| format!("{name}:{}: {}", line(fault), fault.problem)));
    }
    assert!(faults.is_empty(), "{}\nTo accept what a page's commands print, set REWRITE=PAGE.", faults.join("\n"));
}

fn all_pages() -> Vec<String> {
    let docs = project_path("docs").read_dir().into_iter().flatten();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.chain(["README.md".into()]).filter(|page| page.ends_with(".md") && project_path(page).exists()).collect()
}

struct Fault {
    at: usize,
    problem: String,
    /// Bytes of the page, and what should stand there.
    correction: Option<(Range<usize>, String)>,
}

/// One page's examples, run in order in one folder.
struct Trial<'p> {
    page: &'p str,
    folder: Folder,
    faults: Vec<Fault>,
}

impl<'p> Trial<'p> {
    fn of(page: &'p str) -> Self {
        let mut trial = Self { page, folder: Folder::new(), faults: vec![] };
        trial.copy_in("rulesets");
        for (event, block) in Parser::new(page).into_offset_iter() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event {
                trial.block(&kind, block);
            }
        }
        trial
    }

    fn copy_in(&self, name: &str) {
        match project_path(name).read_dir() {
            Ok(entries) => {
                entries.for_each(|entry| self.copy_in(&format!("{name}/{}", entry.unwrap().file_name().display())))
            }
            Err(_) => drop(self.folder.write(name, std::fs::read(project_path(name)).unwrap())),
        }
    }

    fn fault(&mut self, at: usize, problem: String) {
        self.faults.push(Fault { at, problem, correction: None });
    }

    fn block(&mut self, kind: &str, block: Range<usize>) {
        let (before, fenced) = (&self.page[..block.start], self.page[block.clone()].trim_end());
        let body = block.start + fenced.find('\n').unwrap() + 1..block.start + fenced.rfind('\n').unwrap() + 1;
        match kind {
            "tablet" | "tablet,wrong" | "console" if !before.is_empty() && !before.ends_with('\n') => {
                self.fault(block.start, "an example's fence must start at the left margin".into());
            }
            "tablet" => self.ruleset(body, true),
            "tablet,wrong" => self.ruleset(body, false),
            "console" => self.console(body),
            _ => {
                let above = before.trim_end().lines().last().unwrap_or_default();
                if let Some(name) = above.strip_prefix("<!-- file: ").and_then(|rest| rest.strip_suffix(" -->")) {
                    self.folder.write(name, &self.page[body]);
                }
            }
        }
    }

    fn ruleset(&mut self, body: Range<usize>, is_right: bool) {
        let text = &self.page[body.clone()];
        let first = text.lines().next().unwrap_or_default();
        let (name, earlier) = match first.strip_prefix("# add to: ") {
            Some(name) => (name, self.folder.read(name) + "\n"),
            None => (first.strip_prefix("# file: ").unwrap_or("example.tbl"), String::new()),
        };
        self.folder.write(name, earlier + text);
        let has_tests = text.lines().any(|line| line.starts_with("test "));
        let jobs: &[&str] = if is_right && has_tests { &["check", "test"] } else { &["check"] };
        for job in jobs {
            let ran = self.folder.run(&format!("{job} {name}"));
            if ran.status != Some(if is_right { 0 } else { 1 }) {
                let should = if is_right { "pass" } else { "fail" };
                return self.fault(body.start, format!("this ruleset should {should} `{job}`:\n{}", ran.printed()));
            }
        }
    }

    fn console(&mut self, body: Range<usize>) {
        let text = &self.page[body.clone()];
        if !text.starts_with(PROMPT) {
            return self.fault(body.start, "a `console` block must start with a command".into());
        }
        let later = text.match_indices(&format!("\n{PROMPT}")).map(|(at, _)| body.start + at + 1).collect::<Vec<_>>();
        let starts = std::iter::once(body.start).chain(later.clone());
        for (start, end) in starts.zip(later.into_iter().chain([body.end])) {
            let (command, shown) = self.page[start..end].split_once('\n').unwrap();
            let Some(arguments) = command.strip_prefix("$ tablet ") else {
                self.fault(start, format!("only `tablet` can be run, not `{command}`"));
                continue;
            };
            let printed = self.run(arguments);
            if !fits(&lines(shown), &lines(&printed)) {
                let gap = if shown.ends_with("\n\n") || shown == "\n" { "\n" } else { "" };
                let corrected = lines(&printed).iter().flat_map(|line| [line, "\n"]).chain([gap]).collect();
                let problem = format!("`{command}` prints:\n{printed}");
                self.faults.push(Fault { at: start, problem, correction: Some((end - shown.len()..end, corrected)) });
            }
        }
    }

    /// Standard output, then standard error.
    fn run(&self, arguments: &str) -> String {
        let redirected = |sign| {
            let is_file = |name: &str| name.contains('.') && !name.contains([' ', '"', '\'']);
            arguments.rsplit_once(sign).filter(|(_, name)| is_file(name))
        };
        let ran = match (redirected(" < "), redirected(" > ")) {
            (Some((arguments, input)), _) => self.folder.run_with_input(arguments, self.folder.read(input)),
            (_, Some((arguments, output))) => {
                let ran = self.folder.run(arguments);
                self.folder.write(output, ran.stdout);
                return ran.stderr;
            }
            _ => self.folder.run(arguments),
        };
        ran.stdout + &ran.stderr
    }

    fn corrected(&self) -> String {
        let mut page = self.page.to_owned();
        for (bytes, text) in self.faults.iter().rev().filter_map(|fault| fault.correction.as_ref()) {
            page.replace_range(bytes.clone(), text);
        }
        page
    }
}

/// Editors drop the spaces that end a line, so they do not count.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
fn untrue_examples_are_caught() {
    let untrue = [
        "```tablet\nrule main\n  roll nothing\n```\n",
        "```tablet\ntest \"sums\"\n  expect 1 == 2\n```\n",
        "```tablet,wrong\nstat nerve = 1\n```\n",
        "```console\n$ tablet roll 2d6 -q --dice 3,4\n8\n```\n",
        "```console\n$ tablet roll 2d6 -q --dice 3,4\n...\n8\n```\n",
        "```console\n$ tablet roll 2d6 -q --dice 3,4\n```\n",
        "```console\n$ ls\n```\n",
        "- item\n\n  ```console\n  $ tablet roll 1\n  ```\n",
    ];
    for page in untrue {
        assert_eq!(Trial::of(page).faults.len(), 1, "{page}");
    }
}

#[test]
fn a_page_keeps_its_files_and_can_be_corrected() {
    let page = |said| {
        format!(
            "```tablet\n# file: a.tbl\nrule main\n  say Boo.\n```\n\n<!-- file: b.txt -->\n```text\nuse \"a.tbl\"\n```\n\n\
             ```console\n$ tablet run - main -q --seed 1 < b.txt\n{said}\n\n$ tablet list a.tbl\n...\n$ tablet run a.tbl -q --seed 1 > c.txt\n```\n"
        )
    };
    assert!(Trial::of(&page("Boo.")).faults.is_empty());
    assert_eq!(Trial::of(&page("Bah.")).corrected(), page("Boo."));
}
