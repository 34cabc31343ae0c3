//! The layout of `--help`: commands in groups, and a hint for a first run.

use clap::Command;

const GAMES_HEADING: &str = "Games";
/// Each heading with its commands. Any other command is a game's own, and goes under "Games".
const GROUPS: [(&str, &[&str]); 5] = [
    ("Run experiments", &["init", "list", "run"]),
    ("Measure complexity", &["growth", "fit"]),
    (
        "Use stored results",
        &["report", "plot", "table", "compare", "replay"],
    ),
    (GAMES_HEADING, &["play"]),
    ("Set-up and clusters", &["submit", "completions"]),
];
const FIRST_STEPS: &str = "New here? Try:
  ludometer init
  ludometer run experiments/snake-scores.toml
`ludometer COMMAND --help` describes a command.";

/// Makes the help list subcommands under headings. Clap has headings only for options, so the list
/// is written into its template.
pub fn with_command_groups(command: Command) -> Command {
    let heading = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let name_lengths = command
        .get_subcommands()
        .map(|subcommand| subcommand.get_name().len());
    let width = name_lengths.max().unwrap_or(0);
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for subcommand in commands_in_group(&command, title, names) {
            let name = subcommand.get_name();
            let about = subcommand.get_about().cloned().unwrap_or_default();
            list += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        list.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}{{after-help}}\n\n{heading}Options:{heading:#}\n{{options}}\n\n{FIRST_STEPS}\n"
    );
    command
        .help_template(template)
        .after_help(list.trim_end().to_owned())
}

fn commands_in_group<'a>(command: &'a Command, title: &str, names: &[&str]) -> Vec<&'a Command> {
    let mut group: Vec<&Command> = names
        .iter()
        .filter_map(|name| command.find_subcommand(name))
        .collect();
    if title == GAMES_HEADING {
        group.extend(
            command
                .get_subcommands()
                .filter(|subcommand| !has_group(subcommand) && !subcommand.is_hide_set()),
        );
    }
    group
}

fn has_group(command: &Command) -> bool {
    GROUPS
        .iter()
        .any(|(_, names)| names.contains(&command.get_name()))
}

/// Keeps clap from printing `{n}` as a line break, by putting an invisible style reset inside it.
pub fn verbatim(text: &str) -> String {
    text.replace("{n}", "{\x1b[0mn}")
}
