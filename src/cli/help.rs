//! What `--help` needs beyond clap's own.

use std::fmt::Write;

use clap::Command;

/// Any command that is not here is a game's own.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Run experiments", &["init", "list", "run"]),
    ("Find how a cost grows", &["growth", "fit"]),
    (
        "Use stored results",
        &["report", "plot", "table", "compare", "replay"],
    ),
    (GAMES, &["play"]),
    ("Set-up and clusters", &["submit", "completions"]),
];
const GAMES: &str = "Games";
const START: &str = "New here? Try:
  ludometer init
  ludometer run experiments/snake-scores.toml
`ludometer COMMAND --help` describes a command.";

/// Clap has headings for options alone, so the commands are written into its template.
pub fn grouped(command: Command) -> Command {
    let all: Vec<&Command> = command.get_subcommands().collect();
    let width = all
        .iter()
        .map(|each| each.get_name().len())
        .max()
        .unwrap_or(0);
    let is_placed = |name| GROUPS.iter().any(|(_, names)| names.contains(&name));
    let (heading, literal) = (
        command.get_styles().get_header(),
        command.get_styles().get_literal(),
    );
    let mut list = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        let named = names
            .iter()
            .filter_map(|name| command.find_subcommand(name));
        let others = all
            .iter()
            .copied()
            .filter(|it| title == GAMES && !is_placed(it.get_name()));
        for each in named.chain(others) {
            let about = each
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default();
            let _ = writeln!(
                list,
                "  {literal}{:width$}{literal:#}  {about}",
                each.get_name()
            );
        }
        list.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}{{after-help}}{heading}Options:{heading:#}\n{{options}}\n\n{START}\n"
    );
    command.help_template(template).after_help(list)
}

/// Clap would print `{n}` as a line break. A reset of the style, which shows as nothing, hides it.
pub fn verbatim(text: &str) -> String {
    text.replace("{n}", "{\x1b[0mn}")
}
