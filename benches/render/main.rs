//! Times infragen beside its peers, and prints the tables of `docs/performance.md`.
//!
//! Needs hyperfine, GNU time, git, terraform and cue. `cargo bench --bench render -- peers` runs one part.

mod editor;
mod estates;
mod house_rules;
mod one_file;

use std::{fs, path::Path, process::Command};

use estates::Shape;
use one_file::LargeFile;
use tempfile::TempDir;

const INFRAGEN: &str = env!("CARGO_BIN_EXE_infragen");
const CUE_SCHEMA: &str = "#Device: {site?: string, role?: string, model_hint?: string, provision?: {profile?: string, \
                          platform?: string}, networks?: [string]: string | {address: string, interface: string}, pxe?: bool, \
                          bootstrap_mac?: string, extends?: string, rack?: string, position?: int, \
                          interfaces?: [string]: {cable: string}, power?: [string]: string, console?: [string]: string}\n";

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in [
        ("peers", peers as fn()),
        ("commands", commands),
        ("growth", growth),
        ("one-file", one_file),
        ("rules", rules),
        ("editor", editor),
    ] {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            part();
        }
    }
}

fn peers() {
    println!("\n| Devices | render | `cat` | Terraform's decode | `cue vet` | render / `cat` | render / decode |");
    println!("|---|---|---|---|---|---|---|");
    for (shape, devices) in [Shape::Plain, Shape::WithReality, Shape::WithPreset, Shape::WithPower]
        .into_iter()
        .flat_map(|shape| [100, 1_000, 10_000].map(|count| (shape, count)))
    {
        let estate = Estate::rendered(shape, devices);
        // The lists are made beforehand, so the peers are not charged for finding the files.
        estate.shell(
            "find config generated environments -type f > all.list; find config -path '*/devices/*' > devices.list",
        );
        estate
            .put("decode.in", "length([for file in fileset(\".\", \"config/**/*.yaml\") : yamldecode(file(file))])\n");
        estate.put("device.cue", CUE_SCHEMA);
        let [render, cat, decode, cue] = estate.time(
            &["--warmup", "1", "--min-runs", "5"],
            [
                "$INFRAGEN render",
                "xargs cat < all.list",
                "terraform console < decode.in",
                "xargs cue vet -c -d '#Device' device.cue < devices.list",
            ],
        );
        let name = match shape {
            Shape::WithReality => ", with reality",
            Shape::WithPreset => ", from a preset",
            Shape::WithPower => ", with power",
            _ => "",
        };
        println!(
            "| {devices}{name} | {render:.0} ms | {cat:.0} ms | {decode:.0} ms | {cue:.0} ms | {:.2} | {:.2} |",
            render / cat,
            render / decode
        );
    }
}

fn commands() {
    println!(
        "\n| Estate | render | first render | hook | `diff` | `diff` / render | render's memory | first render's |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let example = Estate(tempfile::tempdir().unwrap());
    example.shell("cp -r \"$CARGO_MANIFEST_DIR/config\" .");
    let large = [("10000", Shape::Plain), ("10000, with reality", Shape::WithReality)].into_iter();
    for (name, estate) in
        [("the example", example)].into_iter().chain(large.map(|(name, shape)| (name, Estate::new(shape, 10_000))))
    {
        let clear = "rm -rf generated environments infragen.lock";
        let [first] = estate.time(&["--runs", "5", "--prepare", clear], ["$INFRAGEN render"]);
        estate.shell(clear);
        let (first_memory, memory) = (estate.peak_megabytes(), estate.peak_megabytes());
        // The objects stay loose, which is git's slowest way to keep them.
        estate.commit();
        estate.shell("echo 'description: edited' >> $(ls config/au/syd1/devices/* | head -1)");
        estate.shell("$INFRAGEN render && git add .");
        let [render, hook, diff] =
            estate.time(&["--warmup", "1"], ["$INFRAGEN render", "$INFRAGEN render --hook", "$INFRAGEN diff"]);
        println!(
            "| {name} | {render:.0} ms | {first:.0} ms | {hook:.0} ms | {diff:.0} ms | {:.1} | {memory} MB | {first_memory} MB |",
            diff / render
        );
    }
}

fn growth() {
    println!("\n| Shape | 1000 | 10000 | 100000 | 10000 / 1000 | 100000 / 10000 |");
    println!("|---|---|---|---|---|---|");
    for (name, shape) in [
        ("1,000 to a dc", Shape::Plain),
        ("one dc and one subnet", Shape::OneSubnet),
        ("the same, all allocating", Shape::AllAllocate),
        ("an error in each", Shape::AllWrong),
    ] {
        let estates = [1_000, 10_000, 100_000].map(|devices| Estate::rendered(shape, devices));
        print_growth(name, &estates, "render", u8::from(shape == Shape::AllWrong));
    }
}

fn one_file() {
    println!("\n| Shape | 1000 | 4000 | 16000 | 4000 / 1000 | 16000 / 4000 |");
    println!("|---|---|---|---|---|---|");
    for (name, shape, command, status) in [
        ("names under `existing`", LargeFile::Existing, "render", 0),
        ("errors on one line", LargeFile::ErrorsOnOneLine, "check", 1),
        ("`diff` of one host's interfaces", LargeFile::Interfaces, "diff", 0),
        ("ranges past the limit", LargeFile::Ranges, "check", 1),
        ("a preset past the limit", LargeFile::Preset, "check", 1),
        ("cables to misspelt ports", LargeFile::MisspeltPorts, "check", 1),
        ("classes that name all before them", LargeFile::ChainedClasses, "check", 0),
    ] {
        let estates = [1_000, 4_000, 16_000].map(|entries| {
            let estate = Estate(tempfile::tempdir().unwrap());
            one_file::write(estate.root(), shape, entries, 0);
            estate.commit();
            one_file::write(estate.root(), shape, entries, 1);
            estate
        });
        print_growth(name, &estates, command, status);
    }
}

fn rules() {
    println!("\n| Devices | render | with ten rules | ratio |");
    println!("|---|---|---|---|");
    for (name, shape) in [
        ("10000", Shape::Plain),
        ("10000, with reality", Shape::WithReality),
        ("10000, from a preset", Shape::WithPreset),
    ] {
        let [bare, ruled] = [(); 2].map(|()| Estate::rendered(shape, 10_000));
        house_rules::write(ruled.root());
        // A rule that was stopped, or could not run, would look fast.
        ruled.shell(
            "$INFRAGEN check --format json > .found && ! grep -E '\"code\": \"(rule[0-9]|unfinished-rule)' .found >&2",
        );
        let with_rules = format!("$INFRAGEN -C {} render", ruled.root().display());
        let [without, with] = bare.time(&["--warmup", "1", "--min-runs", "10"], ["$INFRAGEN render", &with_rules]);
        println!("| {name} | {without:.0} ms | {with:.0} ms | {:.2} |", with / without);
    }
}

fn editor() {
    println!("\n| Devices | render | from an edit to its findings | ratio |");
    println!("|---|---|---|---|");
    for (name, shape, devices) in [
        ("1000, from a preset", Shape::WithPreset, 1_000),
        ("10000, from a preset", Shape::WithPreset, 10_000),
        ("10000, with reality", Shape::WithReality, 10_000),
    ] {
        let estate = Estate::rendered(shape, devices);
        let [render] = estate.time(&["--warmup", "1", "--min-runs", "10"], ["$INFRAGEN render"]);
        let answer = editor::time_to_findings(INFRAGEN, estate.root());
        println!("| {name} | {render:.0} ms | {answer:.0} ms | {:.2} |", answer / render);
    }
}

/// One row of a table: a command's time on three sizes of estate, and each time over the one before.
fn print_growth(name: &str, estates: &[Estate; 3], command: &str, status: u8) {
    let runs = estates
        .each_ref()
        .map(|estate| format!("$INFRAGEN -C {} {command}; test $? = {status}", estate.root().display()));
    let [small, middle, large] =
        estates[0].time(&["--warmup", "1", "--min-runs", "5"], runs.each_ref().map(String::as_str));
    println!(
        "| {name} | {small:.0} ms | {middle:.0} ms | {large:.0} ms | {:.1} | {:.1} |",
        middle / small,
        large / middle
    );
}

struct Estate(TempDir);

impl Estate {
    fn new(shape: Shape, devices: u32) -> Self {
        let estate = Self(tempfile::tempdir().unwrap());
        estates::write(estate.root(), shape, devices);
        estate
    }

    fn rendered(shape: Shape, devices: u32) -> Self {
        let estate = Self::new(shape, devices);
        if shape != Shape::AllWrong {
            estate.shell("$INFRAGEN render");
        }
        estate
    }

    fn commit(&self) {
        self.shell("git init -q && git add .");
        self.shell("git -c user.name=bench -c user.email=bench@example.net -c gc.auto=0 commit -qm Base");
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn put(&self, name: &str, text: &str) {
        fs::write(self.root().join(name), text).unwrap();
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.root()).env("INFRAGEN", INFRAGEN).env("CHECKPOINT_DISABLE", "1");
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    }

    fn shell(&self, script: &str) {
        self.run("sh", &["-c", script]);
    }

    /// Each command's median, in milliseconds.
    fn time<const N: usize>(&self, options: &[&str], commands: [&str; N]) -> [f64; N] {
        // Writing the estate back to disk would otherwise compete for the cores.
        self.shell("sync");
        self.run("hyperfine", &[&["--export-json", ".times.json"], options, &commands].concat());
        let times: serde_json::Value =
            serde_json::from_slice(&fs::read(self.root().join(".times.json")).unwrap()).unwrap();
        std::array::from_fn(|index| times["results"][index]["median"].as_f64().unwrap() * 1000.0)
    }

    fn peak_megabytes(&self) -> u64 {
        self.run("time", &["--format=%M", "--output=.memory", INFRAGEN, "render"]);
        fs::read_to_string(self.root().join(".memory")).unwrap().trim().parse::<u64>().unwrap() * 1024 / 1_000_000
    }
}
