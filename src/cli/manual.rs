//! `halfblock completions` and `halfblock manpage`.

use std::io::Write;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Status;
use super::output::stdout;

pub fn completions(shell: Shell, mut command: Command) -> anyhow::Result<Status> {
    // The generator panics on a closed pipe, so it is given memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    stdout().write_all(&script)?;
    Ok(Status::Done)
}

/// One page, with each command's flags under a heading of its own.
pub fn man_page(command: &Command) -> anyhow::Result<Status> {
    let (mut out, page) = (stdout(), Man::new(command.clone()));
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    page.render_options_section(&mut out)?;
    for subcommand in command.get_subcommands() {
        let mut flags = Vec::new();
        Man::new(subcommand.clone().disable_help_flag(true)).render_options_section(&mut flags)?;
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(out, ".SH \"HALFBLOCK {}\"\n{about}", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8(flags)?.lines().filter(|line| !line.starts_with(".SH")) {
            writeln!(out, "{line}")?;
        }
    }
    writeln!(out, ".SH EXAMPLES\n.nf\n{}\n.fi", super::EXAMPLES.trim_start_matches("Examples:\n"))?;
    Ok(Status::Done)
}
