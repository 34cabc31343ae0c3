//! Measures one function in all its cases, and goes further while an answer is in doubt.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::notes::notes;
use super::pilot::hardest_arguments;
use super::prober::Prober;
use super::request::{Claims, FunctionRequest};
use super::sweep::{Extent, Sweep};
use crate::model::spec::Metric;
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::programs::functions::arguments::{Arguments, PRIME_CASE, SETUP_CASE};
use crate::programs::functions::findings::fit;
use crate::programs::functions::inference::{Choices, Inference, SETUP_ADVICE};
use crate::programs::functions::inputs::sizes_text;
use crate::programs::functions::kind::{LoadedFunctions, MAX_ITEMS, NAME, find_case};
use crate::programs::functions::metrics::{self, JudgedMetrics};
use crate::programs::functions::target::{Language, Target};
use crate::programs::functions::user_function::{FunctionSpec, UserFunction};
use crate::programs::valgrind::check_valgrind;
use crate::stats::growth::{Claim, Finding, Verdict, worst_case};
use crate::support::error::{Error, Result};
use crate::support::input;

/// The effort at which a sweep ends, in lines of Python, and the most items in an input. Both rise in
/// proportion to a budget above [`USUAL_BUDGET`].
const EFFORT: f64 = 40_000.0;
const ITEMS: u64 = 4_096;
const USUAL_BUDGET: Duration = Duration::from_secs(60);
/// A timing shows a class only over a wider range than a count does.
const TIMED_ITEMS: u64 = 1 << 16;
const FIRST_SIZE: u64 = 4;
/// Twice this would overflow Java's `int`.
const MAX_SIZE: u64 = 1 << 30;
/// The trials of a case whose cost varies.
const TRIALS: usize = 3;
const TIMED_TRIALS: usize = 5;
/// While an answer is in doubt, the effort, the items and the trials of its case rise by this factor,
/// for up to this many rounds.
const SHARPENING_FACTOR: u64 = 4;
const MAX_SHARPENING_ROUNDS: u32 = 2;
/// The share of the budget for measuring. The rest is for the report.
const USABLE_BUDGET: f64 = 0.9;
/// Valgrind takes some seconds to start a runtime, so a smaller budget than this is spent on timings.
const MIN_BUDGET_FOR_VALGRIND: Duration = Duration::from_secs(15);
/// A case is not sharpened once its calls have taken this many times [`EFFORT`] in all, since each
/// round takes several times as long as those before.
const MAX_EFFORTS_SPENT: f64 = 40.0;
/// A cost with a smaller exponent than this hardly grows: over the usual sizes, log n has about 0.2.
const FLAT_EXPONENT: f64 = 0.1;

/// The calls that were made of one function.
pub struct MeasuredFunction {
    /// The function, with its name filled in.
    pub target: Target,
    /// The arguments of the set-up if there is one, and otherwise those of the function.
    pub(super) arguments: Arguments,
    pub(super) uses_valgrind: bool,
    /// The cases that have sizes enough, or that did not end in time.
    pub(super) sweeps: Vec<Sweep>,
    /// Whether the user chose the one shape of input that the claims are about.
    pub(super) has_fixed_case: bool,
    /// Sentences on the inputs and the sizes that were left out.
    pub notes: Vec<String>,
    /// Why the function was timed and not counted, if it was.
    pub why_timed: Option<String>,
    /// A plan that watches the function's files.
    pub plan: Plan,
}

impl MeasuredFunction {
    pub(super) fn metrics(&self) -> JudgedMetrics {
        JudgedMetrics::new(self.target.language, self.uses_valgrind)
    }
}

/// Carries out the whole search. With `is_alone`, the function's cases share the cores.
pub fn measure(
    target: &Target,
    request: &FunctionRequest,
    registry: &Registry,
    is_alone: bool,
) -> Result<MeasuredFunction> {
    let search = FunctionSearch {
        target,
        request,
        registry,
        is_alone,
        deadline: Instant::now() + request.budget.mul_f64(USABLE_BUDGET),
    };
    if target.language == Language::Python {
        return search.run(false);
    }
    let obstacle = match check_valgrind() {
        Err(error) => error.to_string(),
        Ok(()) if request.budget < MIN_BUDGET_FOR_VALGRIND => {
            format!(
                "that needs a --budget of {} s or more",
                MIN_BUDGET_FOR_VALGRIND.as_secs()
            )
        }
        Ok(()) => match search.run(true) {
            Err(error) if error.to_string().contains("Valgrind") => error.to_string(),
            outcome => return outcome,
        },
    };
    let why_timed = format!(
        "the calls were timed, and timings can seldom tell n from n log n. Counting instructions with Valgrind is more precise, but {obstacle}"
    );
    Ok(MeasuredFunction {
        why_timed: Some(why_timed),
        ..search.run(false)?
    })
}

struct FunctionSearch<'a> {
    target: &'a Target,
    request: &'a FunctionRequest,
    registry: &'a Registry,
    is_alone: bool,
    deadline: Instant,
}

impl FunctionSearch<'_> {
    fn run(&self, uses_valgrind: bool) -> Result<MeasuredFunction> {
        let request = self.request;
        let given = request.parse_arguments()?;
        let spec = FunctionSpec {
            target: self.target.clone(),
            setup: request
                .setup
                .as_ref()
                .map(|setup| self.target.setup(setup))
                .transpose()?,
            arity: given.as_ref().map(|arguments| arguments.list.len()),
            uses_valgrind,
        };
        let plan = self.plan(&[])?;
        let functions = Arc::new(LoadedFunctions::new(
            request.folder.clone(),
            request.budget / 3,
        ));
        let function = functions.get(&spec)?;
        let (arguments, choices) = self.arguments(&function, given)?;
        let sizes = arguments.size_names();
        self.plan(&sizes)?;
        let claims = request.claims(&sizes)?;
        let mut prober = Prober {
            plan: &plan,
            functions,
            spec,
            arguments,
            budget: request.budget,
            deadline: self.deadline,
        };
        if !choices.is_empty() {
            prober.arguments = hardest_arguments(&prober, &choices, request.case.as_deref())?;
        }

        let mut sweeps: Vec<Sweep> = self
            .cases(&prober)?
            .iter()
            .map(|case| Sweep::new(case))
            .collect();
        self.for_each(&prober, &mut sweeps, |sweep| {
            sweep.extend(&prober, self.extent(&prober, 0))
        });
        if let [plain, prime] = &sweeps[..]
            && prime.case == PRIME_CASE
            && plain.has_every_size()
        {
            // The plain sizes of so steep a function include the primes.
            sweeps.pop();
        }
        self.for_each(&prober, &mut sweeps, |sweep| {
            if prober.is_timed() {
                sweep.repeat(&prober, TIMED_TRIALS);
            } else if sweep.is_usable() && sweep.varies(&prober) {
                sweep.repeat(&prober, TRIALS);
            }
        });
        if !sweeps.iter().any(Sweep::is_usable) {
            return Err(self.nothing_worked(&prober, &sweeps, function.empty_instance()));
        }
        if let Some(class) = function.empty_instance()
            && is_constant(&prober, &sweeps)
        {
            return Err(Error::new(format!(
                "the cost did not grow, because each call was on a new, empty {class}. {}.",
                instance_advice(class)
            )));
        }
        self.sharpen(&prober, &mut sweeps, &claims);

        let notes = notes(&sweeps, &sizes);
        sweeps.retain(|sweep| sweep.is_usable() || sweep.never_ends());
        let arguments = prober.arguments;
        let has_free_shape = arguments.generated().any(|call| call.shape.is_none());
        let mut target = self.target.clone();
        if target.name.is_empty() {
            target.name = function.name().to_owned();
        }
        Ok(MeasuredFunction {
            has_fixed_case: request.case.is_some()
                || (arguments.generated().next().is_some() && !has_free_shape),
            target,
            arguments,
            uses_valgrind,
            sweeps,
            notes,
            why_timed: None,
            plan,
        })
    }

    /// A plan of one cell. Making it checks the files and the names of the `sizes` as a config's are.
    fn plan(&self, sizes: &[String]) -> Result<Plan> {
        let mut design = Design::new(NAME).param("function", [self.target.to_string()]);
        if let Some(setup) = &self.request.setup {
            design = design.param("setup", [setup.clone()]);
        }
        for size in sizes {
            design = design.param(size, [1]);
        }
        Plan::new(&design, self.registry)
    }

    /// The arguments that were given or else the usual ones, with what else each could then be.
    fn arguments(
        &self,
        function: &UserFunction,
        given: Option<Arguments>,
    ) -> Result<(Arguments, Vec<Choices>)> {
        if let Some(sizes) = function.setup_sizes() {
            if sizes.is_empty() {
                return Err(Error::new(
                    "the setup function has no parameter; it must take a size, such as n",
                ));
            }
            return Ok((Arguments::of_sizes(&sizes), Vec::new()));
        }
        if let Some(arguments) = given {
            function.check_arity(&arguments)?;
            return Ok((arguments, Vec::new()));
        }
        let source = input::read_text(&self.request.folder.join(&self.target.file))?;
        let inference = Inference {
            parameters: function.parameters(),
            claims: self.request.claim_texts(),
            source: &source,
        };
        Ok((inference.usual_arguments()?, inference.choices()?))
    }

    fn cases(&self, prober: &Prober) -> Result<Vec<String>> {
        let all = match prober.spec.setup {
            Some(_) => vec![SETUP_CASE.to_owned()],
            None => prober.arguments.cases(),
        };
        match &self.request.case {
            Some(name) => Ok(vec![find_case(name, &all)?]),
            None => Ok(all),
        }
    }

    /// Does `work` on each item, side by side unless that would disturb a timing or another function.
    fn for_each<T: Send>(
        &self,
        prober: &Prober,
        items: &mut [T],
        work: impl Fn(&mut T) + Sync + Send,
    ) {
        if self.is_alone && !prober.is_timed() {
            items.par_iter_mut().with_max_len(1).for_each(work);
        } else {
            items.iter_mut().for_each(work);
        }
    }

    /// How far sweeps go in a given round of sharpening.
    fn extent(&self, prober: &Prober, round: u32) -> Extent {
        let FunctionRequest {
            from, to, budget, ..
        } = *self.request;
        let scale =
            budget.div_duration_f64(USUAL_BUDGET).max(1.0) * SHARPENING_FACTOR.pow(round) as f64;
        let first_size = from.unwrap_or(to.map_or(FIRST_SIZE, |to| (to / 8).clamp(1, FIRST_SIZE)));
        let usual_items = if prober.is_timed() {
            TIMED_ITEMS
        } else {
            ITEMS
        };
        // A range that the user gave is not cut short for its items, and has room for some doublings.
        let asked_size = to.or(from.map(|from| from.saturating_mul(32))).unwrap_or(0);
        let asked_items = prober.items(&vec![asked_size; prober.arguments.size_names().len()]);
        Extent {
            first_size,
            min_size: from.unwrap_or(1),
            max_size: to.unwrap_or(MAX_SIZE.max(asked_size)),
            max_items: ((usual_items as f64 * scale) as u64)
                .max(asked_items)
                .min(MAX_ITEMS),
            effort: EFFORT * scale,
        }
    }

    /// Gives the worst case larger sizes and more trials, for as long as its class or verdict is in doubt.
    fn sharpen(&self, prober: &Prober, sweeps: &mut [Sweep], claims: &Claims) {
        let JudgedMetrics { time, space } = prober.metrics();
        let mut rounds = vec![0; sweeps.len()];
        while prober.has_time_left() && !prober.is_timed() {
            let mut doubtful = doubtful_case(prober, sweeps, &time, claims.time.as_ref());
            if doubtful.is_none_or(|index| rounds[index] == MAX_SHARPENING_ROUNDS)
                && space == metrics::memory()
            {
                doubtful = doubtful_case(prober, sweeps, &space, claims.space.as_ref());
            }
            let Some(index) = doubtful.filter(|&index| rounds[index] < MAX_SHARPENING_ROUNDS)
            else {
                return;
            };
            rounds[index] += 1;
            let sweep = &mut sweeps[index];
            let spent: f64 = sweep
                .points
                .values()
                .flatten()
                .map(|probe| prober.effort(probe))
                .sum();
            if spent > MAX_EFFORTS_SPENT * self.extent(prober, 0).effort {
                rounds[index] = MAX_SHARPENING_ROUNDS;
                continue;
            }
            let trials = sweep.trials();
            // A case that varies gains most from more trials, and then from larger sizes.
            if trials > 1 && rounds[index] == 1 {
                sweep.repeat(prober, trials * SHARPENING_FACTOR as usize);
            } else {
                let round = if trials > 1 {
                    rounds[index] - 1
                } else {
                    rounds[index]
                };
                sweep.extend(prober, self.extent(prober, round));
                sweep.repeat(prober, trials);
            }
        }
    }

    /// The error for a function that no case could measure.
    fn nothing_worked(
        &self,
        prober: &Prober,
        sweeps: &[Sweep],
        empty_instance: Option<&str>,
    ) -> Error {
        let names = prober.arguments.size_names();
        let Some((sweep, (sizes, failure))) = sweeps
            .iter()
            .find_map(|sweep| Some((sweep, sweep.failures.first_key_value()?)))
        else {
            return Error::new("too few sizes lie between --from and --to; widen the range");
        };
        let mut message = format!("at {}, {}", sizes_text(&names, sizes), failure.error);
        if prober.spec.setup.is_none() {
            message = format!(
                "called with {}, on {} input {message}",
                prober.arguments, sweep.case
            );
        }
        if let Some(class) = empty_instance {
            let advice = instance_advice(class);
            message += &format!("\nEach call is on a new, empty {class}. {advice}.");
        }
        if self.request.arguments.is_none() && prober.spec.setup.is_none() {
            message += &format!(
                "\nIf it needs other arguments, give them, as in --args \"text(n), 3\". {SETUP_ADVICE}."
            );
        }
        Error::failure(message)
    }
}

/// How to measure a method of a data structure.
fn instance_advice(class: &str) -> String {
    format!(
        "To measure it on n items, write a function that takes n and returns a filled {class} \
         followed by the arguments, and name that function with --setup"
    )
}

/// Whether the time is constant in every case.
fn is_constant(prober: &Prober, sweeps: &[Sweep]) -> bool {
    let sizes = prober.arguments.size_names();
    let time = prober.metrics().time;
    let mut usable = sweeps.iter().filter(|sweep| sweep.is_usable());
    usable.all(|sweep| {
        let finding = fit(sweep.measurements(&time), &time, &sizes, None);
        let growth = &finding.steepest().1;
        match &growth.best {
            Some(class) => class == "1",
            // Java boxes the integers above 127, which adds a small step to a constant cost.
            None => growth.exponent.is_some_and(|power| power < FLAT_EXPONENT),
        }
    })
}

/// The index of the worst case for `metric`, unless its class and its verdict are clear.
fn doubtful_case(
    prober: &Prober,
    sweeps: &[Sweep],
    metric: &Metric,
    claim: Option<&Claim>,
) -> Option<usize> {
    let sizes = prober.arguments.size_names();
    let usable: Vec<usize> = sweeps.iter().positions(Sweep::is_usable).collect();
    let findings: Vec<Finding> = usable
        .iter()
        .map(|&index| fit(sweeps[index].measurements(metric), metric, &sizes, claim))
        .collect();
    if findings.is_empty() {
        return None;
    }
    let worst = worst_case(&findings.iter().collect_vec());
    let finding = &findings[worst];
    let is_clear =
        finding.verdict != Some(Verdict::Inconclusive) && finding.steepest().1.plausible.len() == 1;
    (!is_clear).then_some(usable[worst])
}
