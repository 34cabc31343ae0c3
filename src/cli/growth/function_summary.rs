//! What `growth` prints about functions.

use std::path::Path;

use crossterm::style::Color;
use itertools::Itertools;
use serde::Serialize;
use serde::ser::Serializer;

use super::json::{HotspotJson, ResourceJson};
use super::options::GrowthArgs;
use crate::model::wording::{share, shortened};
use crate::pipeline::analysis::{Analysis, ClaimVerdict};
use crate::programs::functions::Target;
use crate::programs::functions::findings::{FunctionFindings, ResourceFindings};
use crate::programs::functions::search::MeasuredFunction;
use crate::report::painted;
use crate::stats::growth::{Finding, Verdict, typeset};
use crate::support::console::{columns, note, outln, paint};
use crate::support::error::{Error, Result};

/// The terminal shows this many of the lines that the growth comes from, if they have this share.
const MAX_SHOWN_LINES: usize = 3;
const MIN_SHOWN_SHARE: f64 = 0.1;
const MAX_CODE_WIDTH: usize = 60;

pub struct FunctionsSummary<'a> {
    pub args: &'a GrowthArgs,
    pub outcomes: Vec<FunctionOutcome<'a>>,
    /// The config in the run folder, unless no function could be measured.
    pub config: Option<&'a Path>,
}

/// One function of the command line, with what was found or why nothing was.
pub struct FunctionOutcome<'a> {
    target: &'a Target,
    found: Result<Found<'a>, &'a Error>,
}

struct Found<'a> {
    findings: &'a FunctionFindings,
    notes: &'a [String],
    time_verdict: Option<&'a ClaimVerdict<'a>>,
    space_verdict: Option<&'a ClaimVerdict<'a>>,
}

#[derive(Default, Serialize)]
struct FunctionJson {
    target: String,
    args: Option<String>,
    time: ResourceJson,
    space: ResourceJson,
    #[serde(serialize_with = "as_object")]
    cases: Vec<(String, CaseJson)>,
    hotspots: Vec<HotspotJson>,
    notes: Vec<String>,
    error: Option<String>,
    /// The run folder, unless no function could be measured.
    folder: Option<String>,
}

#[derive(Serialize)]
struct CaseJson {
    time: ResourceJson,
    space: ResourceJson,
}

fn as_object<S: Serializer>(
    cases: &[(String, CaseJson)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(cases.iter().map(|(name, case)| (name, case)))
}

impl<'a> FunctionOutcome<'a> {
    /// Pairs each target with its search. `findings` has an entry for each search that succeeded.
    pub fn all(
        targets: &'a [Target],
        searches: &'a [Result<MeasuredFunction>],
        findings: &'a [FunctionFindings],
        analysis: Option<&'a Analysis<'a>>,
    ) -> Vec<Self> {
        let mut findings = findings.iter();
        let verdicts = analysis.map_or(&[][..], Analysis::verdicts);
        let mut outcomes = Vec::new();
        for (target, search) in targets.iter().zip(searches) {
            let found = search.as_ref().map(|measured| {
                let findings = findings
                    .next()
                    .expect("each measured function is in the run");
                let verdict_on = |resource: &ResourceFindings| {
                    verdicts.iter().find(|verdict| {
                        verdict.spec.metric == resource.metric.name
                            && findings.cells.contains(&verdict.cells[0])
                    })
                };
                Found {
                    findings,
                    notes: &measured.notes,
                    time_verdict: verdict_on(&findings.time),
                    space_verdict: verdict_on(&findings.space),
                }
            });
            let target = search.as_ref().map_or(target, |measured| &measured.target);
            outcomes.push(Self { target, found });
        }
        outcomes
    }

    fn json(&self, args: &GrowthArgs, config: Option<&Path>) -> FunctionJson {
        let folder = config
            .and_then(Path::parent)
            .map(|folder| folder.display().to_string());
        let target = self.target.to_string();
        let found = match &self.found {
            Ok(found) => found,
            Err(error) => {
                let undecided = |claim: &Option<String>| {
                    ResourceJson::new("", None, claim.as_ref().map(|_| Verdict::Inconclusive))
                };
                return FunctionJson {
                    target,
                    time: undecided(&args.time),
                    space: undecided(&args.space),
                    error: Some(error.to_string()),
                    folder,
                    ..FunctionJson::default()
                };
            }
        };
        let findings = found.findings;
        let mut cases = Vec::new();
        for (index, name) in findings.cases.iter().enumerate() {
            let time = found.resource_json(&findings.time, found.time_verdict, index);
            let space = found.resource_json(&findings.space, found.space_verdict, index);
            cases.push((name.clone(), CaseJson { time, space }));
        }
        let worst = |resource: &ResourceFindings, judged: Option<&ClaimVerdict>| {
            let mut json = found.resource_json(resource, judged, resource.worst);
            json.growth.verdict = judged.map(|judged| judged.verdict().to_string());
            json
        };
        FunctionJson {
            target,
            args: Some(findings.arguments.clone()),
            time: worst(&findings.time, found.time_verdict),
            space: worst(&findings.space, found.space_verdict),
            cases,
            hotspots: HotspotJson::list(&findings.hotspots),
            notes: found.notes.to_vec(),
            error: None,
            folder,
        }
    }
}

impl FunctionsSummary<'_> {
    pub fn print(&self) -> Result<()> {
        let mut lines = match &self.outcomes[..] {
            [
                FunctionOutcome {
                    target,
                    found: Ok(found),
                },
            ] => found.lines(target),
            _ => self.lines_of_several(),
        };
        if let Some(config) = self.config {
            lines.push(String::new());
            lines.push(format!(
                "Report: {}",
                config.with_file_name("report.html").display()
            ));
            lines.push(format!("Config: {}", config.display()));
        }
        let text = lines.join("\n");
        if !self.args.json {
            outln!("{text}");
            return Ok(());
        }
        let objects: Vec<FunctionJson> = self
            .outcomes
            .iter()
            .map(|outcome| outcome.json(self.args, self.config))
            .collect();
        match &objects[..] {
            [only] if self.args.subject.len() == 1 => {
                outln!("{}", serde_json::to_string_pretty(only)?)
            }
            _ => outln!("{}", serde_json::to_string_pretty(&objects)?),
        }
        note!("{text}");
        Ok(())
    }

    /// A table with a row for each function, and then the details of those that need any.
    fn lines_of_several(&self) -> Vec<String> {
        let mut heading = ["function", "time", "worst input", "space"]
            .map(str::to_owned)
            .to_vec();
        let claims = [("time", &self.args.time), ("space", &self.args.space)];
        let claims = claims
            .iter()
            .filter_map(|(resource, claim)| Some(format!("{resource} {}", claim.as_ref()?)));
        heading.push(claims.collect::<Vec<_>>().join(", "));
        let mut rows = vec![heading];
        let mut details = Vec::new();
        for FunctionOutcome { target, found } in &self.outcomes {
            let mut row = vec![target.to_string()];
            let lines = match found {
                Ok(found) => {
                    row.extend(found.fields());
                    found.troubles()
                }
                Err(error) => {
                    row.extend(["", "", "", &paint("failed", Color::Red)].map(str::to_owned));
                    error
                        .to_string()
                        .lines()
                        .map(|line| format!("  {}", printable(line)))
                        .collect()
                }
            };
            rows.push(row);
            if !lines.is_empty() {
                details.extend([String::new(), target.to_string()]);
                details.extend(lines);
            }
        }
        [columns(&rows), details].concat()
    }
}

impl Found<'_> {
    /// All that is printed about a function that was measured alone.
    fn lines(&self, target: &Target) -> Vec<String> {
        let findings = self.findings;
        let mut lines = vec![format!("{target}({})", findings.arguments), String::new()];
        if findings.cases.len() > 1 {
            lines.extend(findings.table_of_cases().text_lines());
            lines.push(String::new());
        }
        lines.extend(headline(findings.time_sentence(), self.time_verdict));
        lines.extend(self.hotspot_lines(MAX_SHOWN_LINES));
        let is_said = |remark: &String| lines.iter().any(|line| line.contains(remark.as_str()));
        let remarks: Vec<String> = findings
            .time_remarks()
            .into_iter()
            .filter(|remark| !is_said(remark))
            .collect();
        lines.extend(indented(&remarks));
        lines.extend(headline(findings.space_sentence(), self.space_verdict));
        lines.extend(indented(&findings.space_remarks()));
        if !self.notes.is_empty() {
            lines.push(String::new());
            lines.extend(self.notes.iter().map(|note| printable(note)));
        }
        lines
    }

    /// The function's row in a table of several, after its name.
    fn fields(&self) -> [String; 4] {
        let findings = self.findings;
        let verdicts = [self.time_verdict, self.space_verdict]
            .into_iter()
            .flatten();
        let mut outcome = verdicts.map(|judged| painted(judged.verdict())).join(", ");
        if !self.notes.is_empty() {
            outcome += " (see below)";
        }
        [
            findings.time_class(findings.time.worst()),
            findings
                .worst_inputs(&findings.time)
                .map_or("any".to_owned(), |names| names.join(", ")),
            findings.space_class(findings.space.worst()),
            outcome.trim_start().to_owned(),
        ]
    }

    /// Why a function among several has not passed, and what was left out of its inputs.
    fn troubles(&self) -> Vec<String> {
        let has_not_passed = |judged: Option<&ClaimVerdict>| {
            judged.is_some_and(|judged| judged.verdict() != Verdict::Supported)
        };
        let mut lines = Vec::new();
        if has_not_passed(self.time_verdict) {
            lines.extend(headline(self.findings.time_sentence(), self.time_verdict));
            lines.extend(self.hotspot_lines(1));
        }
        if has_not_passed(self.space_verdict) {
            lines.extend(headline(self.findings.space_sentence(), self.space_verdict));
        }
        lines.extend(self.notes.iter().map(|note| printable(note)));
        lines.iter().map(|line| format!("  {line}")).collect()
    }

    /// The lines of the user's code that most of the growth comes from.
    fn hotspot_lines(&self, count: usize) -> Vec<String> {
        let ranked = self.findings.hotspots.ranked();
        let mut rows = Vec::new();
        for (index, hotspot) in ranked.iter().take(count).enumerate() {
            let is_notable = index == 0
                || (hotspot.share >= MIN_SHOWN_SHARE && hotspot.class == ranked[0].class);
            if hotspot.class != "1" && is_notable {
                let code = shortened(&printable(hotspot.site.code.trim()), MAX_CODE_WIDTH);
                let cost = format!(
                    "{}, {} of the steps",
                    self.findings.class_of(hotspot),
                    share(hotspot.share)
                );
                rows.push(vec![hotspot.site.place(), code, cost]);
            }
        }
        columns(&rows)
    }

    /// One case of a resource. Its verdict is that of the claim on this case alone.
    fn resource_json(
        &self,
        resource: &ResourceFindings,
        judged: Option<&ClaimVerdict>,
        case: usize,
    ) -> ResourceJson {
        let findings = self.findings;
        let finding: &Finding = &resource.cases[case];
        let mut verdict = finding.verdict;
        // Whatever holds back the worst case's verdict may bear on the others too.
        if judged.is_some_and(|judged| Some(judged.verdict()) != resource.worst().verdict) {
            verdict = Some(Verdict::Inconclusive);
        }
        if findings.hidden_work.is_some() && resource.metric == findings.time.metric {
            return ResourceJson::new(&resource.metric.name, None, verdict);
        }
        let mut json =
            ResourceJson::new(&resource.metric.name, Some(&finding.steepest().1), verdict);
        let (_, growth) = finding.steepest();
        if growth.plausible.is_empty() && growth.has_one_curve() {
            // A curve such as n! or n log^2 n is no class of the fitter's, but is still the answer.
            json.growth.best = growth.best_curve().map(str::to_owned);
        }
        if findings.sizes.len() > 1 {
            json.growth.formula = finding.formula(&findings.sizes);
            if let Some(joint) = finding.joint_class(&findings.sizes) {
                json.growth.plausible = vec![joint.name.clone()];
                json.growth.best = Some(joint.name);
            }
        }
        json
    }
}

/// A sentence on time or space with its verdict, and the reason if that is inconclusive.
fn headline(sentence: String, judged: Option<&ClaimVerdict>) -> Vec<String> {
    let Some(judged) = judged else {
        return vec![sentence];
    };
    let mut lines = vec![format!(
        "{sentence} {} is {}.",
        typeset(&judged.claim.to_string()),
        painted(judged.verdict())
    )];
    if judged.verdict() == Verdict::Inconclusive {
        lines.push(format!("  {}", printable(judged.note())));
    }
    lines
}

fn indented(sentences: &[String]) -> Vec<String> {
    sentences
        .iter()
        .map(|sentence| format!("  {}", printable(sentence)))
        .collect()
}

/// A user's text without control codes, which a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
