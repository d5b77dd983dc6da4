//! What Terraform's command line says of the plan that it will make or apply.

use std::path::PathBuf;

/// The options that bear on a plan and take a value, which may be the next word.
const PLANNING: [&str; 8] =
    ["target", "target-file", "exclude", "exclude-file", "replace", "var", "var-file", "parallelism"];
const PLANNING_FLAGS: [&str; 3] = ["destroy", "refresh", "refresh-only"];
const OTHERS_WITH_A_VALUE: [&str; 7] =
    ["out", "backup", "state", "state-out", "lock-timeout", "generate-config-out", "deprecation"];

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    /// Such as `plan`.
    pub command: String,
    /// Those that bear on the plan, each as one word.
    pub planning: Vec<String>,
    /// The plan that `apply` is given, or that `plan` saves.
    pub plan_file: Option<PathBuf>,
}

impl Arguments {
    /// Terraform puts the words of two variables before those of its command line.
    pub fn with_environment(command: &str, words: &[String]) -> Self {
        let mut all = Vec::new();
        for variable in [format!("TF_CLI_ARGS_{command}"), "TF_CLI_ARGS".into()] {
            all.extend(shlex::split(&std::env::var(variable).unwrap_or_default()).unwrap_or_default());
        }
        all.extend(words.iter().filter(|word| *word != command).cloned());
        Self::parse(command, all)
    }

    fn parse(command: &str, words: Vec<String>) -> Self {
        let mut arguments = Self { command: command.into(), ..Self::default() };
        if command == "destroy" {
            arguments.planning.push("-destroy".into());
        }
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                arguments.plan_file = Some(word.into());
                continue;
            }
            let option = word.trim_start_matches('-');
            let (name, value) = match option.split_once('=') {
                Some((name, value)) => (name, Some(value.to_owned())),
                None if PLANNING.contains(&option) || OTHERS_WITH_A_VALUE.contains(&option) => (option, words.next()),
                None => (option, None),
            };
            if name == "out" {
                arguments.plan_file = value.map(PathBuf::from);
            } else if PLANNING.contains(&name) || PLANNING_FLAGS.contains(&name) {
                arguments.planning.push(value.map_or(format!("-{name}"), |value| format!("-{name}={value}")));
            }
        }
        arguments
    }

    pub fn applies(&self) -> bool {
        self.command == "apply" || self.command == "destroy"
    }

    /// Whether this command reads the state's objects from NetBox.
    pub fn refreshes(&self) -> bool {
        let applies_saved_plan = self.applies() && self.plan_file.is_some();
        !applies_saved_plan && self.command != "import" && !self.planning.iter().any(|it| it == "-refresh=false")
    }

    pub fn has_targets(&self) -> bool {
        self.planning.iter().any(|option| option.starts_with("-target"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(command: &str, line: &str) -> Arguments {
        Arguments::parse(command, line.split(' ').map(String::from).collect())
    }

    #[test]
    fn a_value_is_not_taken_for_a_saved_plan() {
        let apply = parse("apply", "-auto-approve -var a=b --target x.y -lock-timeout 5s -refresh=false");
        assert_eq!(apply.planning, ["-var=a=b", "-target=x.y", "-refresh=false"]);
        assert_eq!(apply.plan_file, None);
        assert!(apply.has_targets() && !apply.refreshes());
    }

    #[test]
    fn the_saved_plan_is_found() {
        assert_eq!(parse("apply", "-input=false saved").plan_file, Some("saved".into()));
        assert_eq!(parse("plan", "-out=first -out second").plan_file, Some("second".into()));
        assert_eq!(parse("destroy", "-auto-approve").planning, ["-destroy"]);
    }
}
