//! Runs the manual's examples, and follows its links.
//!
//! A page's blocks run in order, in a folder of their own in which `world` is a copy of a sample save. A block with
//! `title="NAME"` is saved as that file. In a `console` block, a line that starts with `$ ` is a command for `sh`, and
//! the lines after it are all that it prints. There, `...` stands for any text. A command may run one of the project's
//! `scripts/`; the one in the admin's guide needs Python with nbtlib.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;
use rayon::prelude::*;

use crate::support::{Home, PROGRAM, shared};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain(["README.md", "NOTICES.md"].map(|name| root.join(name)));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block: what follows its opening fence, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// Each command of a `console` block, with what it should print. A command goes on after a line that ends in `\` or `|`.
fn examples(block: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    for line in block.lines() {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            (Some(command), _) => examples.push((command.to_owned(), String::new())),
            (None, Some((command, _))) if command.ends_with(['\\', '|']) => command.extend(["\n", line]),
            (None, Some((_, output))) => output.extend([line.trim_end(), "\n"]),
            (None, None) => panic!("a console block starts with `{line}`, which is no command"),
        }
    }
    examples
}

fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown.trim_end() == printed.trim_end() };
    // A line of dots may also stand for no line at all.
    let rest = rest.strip_prefix('\n').filter(|_| start.is_empty() || start.ends_with('\n')).unwrap_or(rest);
    let Some(printed) = printed.strip_prefix(start) else { return false };
    (0..=printed.len()).any(|skipped| printed.get(skipped..).is_some_and(|printed| fits(rest, printed)))
}

fn shell(home: &Home, command: &str) -> String {
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).stdin(Stdio::null());
    let output = shell.current_dir(home.path()).envs(home.variables()).env("PATH", path).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// A report on each example that printed something else.
fn run_examples(page: &str) -> Vec<String> {
    let (home, mut reports) = (Home::new(), Vec::new());
    let copy = format!("cp -RL '{}' world && chmod -R u+w world", shared("samples/worlds/v1.19").display());
    assert_eq!(shell(&home, &copy), "");
    if page.contains("\n$ scripts/") {
        assert_eq!(shell(&home, &format!("ln -s '{}/scripts' .", env!("CARGO_MANIFEST_DIR"))), "");
    }
    for (kind, text) in blocks(page) {
        if let Some(name) = kind.split('"').nth(1) {
            home.write(name, format!("{text}\n"));
        }
        for (command, shown) in if kind == "console" { examples(text) } else { Vec::new() } {
            let printed = shell(&home, &command);
            if !fits(&shown, &printed) {
                reports.push(format!("$ {command}\n--- the manual shows\n{shown}--- it prints\n{printed}"));
            }
        }
    }
    reports
}

#[test]
#[ignore = "needs ../shared"]
fn every_example_prints_what_the_manual_shows() {
    let pages = pages();
    assert!(pages.iter().flat_map(|(_, page)| blocks(page)).any(|(kind, _)| kind == "console"));
    let run = |(path, page): &(PathBuf, String)| {
        run_examples(page).iter().map(|report| format!("{}\n{report}\n", path.display())).join("")
    };
    let reports: String = pages.par_iter().map(run).collect();
    assert!(reports.is_empty(), "{reports}");
}

#[test]
fn dots_stand_for_any_text_and_nothing_else_does() {
    assert!(fits("a\n...\nd ... s\n", "a\nb\nc\nd 0.2 s\n") && fits("a\n...\n", "a\n"));
    assert!(!fits("a\n", "a\nb\n") && !fits("...\nb\n", "a\nb\nc\n") && !fits("a\n...\n", "b\na\n"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim().chars().filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose = page.split("\n```").step_by(2).flat_map(|text| text.split('`').step_by(2)).join("");
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut headings =
                text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#'));
            if !target.exists() || !(wanted.is_empty() || headings.any(|heading| anchor(heading) == wanted)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn quoted_code_is_in_the_file_that_its_fence_names() {
    let pages = pages();
    let quoted = pages.iter().flat_map(|(_, page)| blocks(page));
    let quoted = quoted.filter_map(|(kind, code)| Some((kind.strip_prefix("rust ")?, code))).collect_vec();
    assert!(!quoted.is_empty());
    for (file, code) in quoted {
        let source = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
        assert!(fits(&format!("...{code}..."), &source), "{file} no longer has\n{code}");
    }
}
