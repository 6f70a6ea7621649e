//! Help, the man page, completions, and the reference that must keep up with them.

use crate::support::{project_path, tablet};

fn commands() -> Vec<String> {
    let help = tablet("--help").succeeded().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<String> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(commands.len() > 10, "{help}");
    commands
}

fn flags(command: &str) -> Vec<String> {
    let help = tablet(&format!("{command} --help")).succeeded().stdout;
    let options = help.lines().take_while(|line| *line != "Examples:").filter(|line| !line.starts_with("       "));
    let options = options.filter(|line| line.trim_start().starts_with('-'));
    let names = options.filter_map(|line| line.split_whitespace().find(|word| !word.ends_with(',')));
    names.filter(|flag| !["--help", "--color"].contains(flag)).map(String::from).collect()
}

#[test]
fn every_help_has_examples_of_its_own_command() {
    let lacks_examples = |command: &String| {
        let help = tablet(&format!("{command} --help")).succeeded().stdout;
        !help.split_once("\nExamples:\n").is_some_and(|(_, examples)| examples.contains(&format!("tablet {command}")))
    };
    assert_eq!(commands().into_iter().chain([String::new()]).filter(lacks_examples).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_reference_and_the_man_page_have_every_command_and_flag() {
    let reference = std::fs::read_to_string(project_path("docs/cli.md")).unwrap();
    let page = tablet("man").succeeded().stdout.replace("\\-", "-");
    let mut missing = vec![];
    for command in commands() {
        let heading = format!(".SH \"TABLET {}\"", command.to_uppercase());
        let section = page.split_once(&heading).expect(&heading).1.split("\n.SH").next().unwrap();
        for flag in flags(&command) {
            assert!(section.contains(&format!("\\fB{flag}\\fR")), "{command} {flag}");
            missing.extend((!reference.contains(&format!("`{flag}"))).then(|| format!("{command} {flag}")));
        }
        missing.extend((!reference.contains(&format!("tablet {command}"))).then_some(command));
    }
    assert!(missing.is_empty(), "docs/cli.md lacks {missing:?}");
}

#[test]
fn each_shell_gets_every_command() {
    let commands = commands();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = tablet(&format!("completions {shell}")).succeeded().stdout;
        assert!(commands.iter().all(|command| script.contains(command)) && script.contains("max-steps"), "{shell}");
    }
    assert_eq!(tablet("completions dos").status, Some(2));
}
