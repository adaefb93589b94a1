//! The docs and the program agree.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::support::{Project, both_streams, repository};

fn read(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
#[cfg(unix)]
fn the_readmes_commands_run_and_print_what_it_shows() {
    let (project, readme) = (Project::new(), read("README.md"));
    std::os::unix::fs::symlink(repository().join("examples"), project.path("examples")).unwrap();
    let mut ran = 0;
    for block in readme.split("```").skip(1).step_by(2) {
        for arguments in block.lines().filter_map(|line| line.strip_prefix("cargo run --release -- ")) {
            project.run(&arguments.split(' ').collect::<Vec<_>>());
            ran += 1;
        }
        for (command, shown) in block.split("\n$ ").skip(1).filter_map(|session| session.split_once('\n')) {
            let output = Command::new("sh").args(["-c", command]).current_dir(project.path("")).output().unwrap();
            assert_eq!(both_streams(&output).trim_end(), shown.trim_end(), "{command}");
            ran += 1;
        }
    }
    assert!(ran >= 3);
}

#[test]
fn the_manual_has_every_flag_and_no_other() {
    let flags = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words
            .filter(|word| {
                word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)) && *word != "--help"
            })
            .map(str::to_owned)
            .collect()
    };
    let project = Project::new();
    let mut help =
        ["generate", "serve", "check", "package", "export"].map(|command| project.run(&[command, "--help"])).concat();
    project.run(&["generate", &crate::support::example("library.yaml"), "-o", "docs"]);
    help.extend(
        ["search", "api", "schema", "guide"].map(|command| {
            both_streams(&Command::new(project.path("docs")).args([command, "--help"]).output().unwrap())
        }),
    );
    assert_eq!(flags(&read("docs/commands.md")), flags(&help));
    assert!(project.run(&["completions", "bash"]).contains("--strict-validation"));
}
