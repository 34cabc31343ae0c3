//! The declaration of the kind `function`, and what one of its trials does.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::arguments::{Arguments, SETUP_CASE};
use super::inference::Inference;
use super::inputs::Sizes;
use super::metrics::{self, BITS_COLUMN, EFFORT_COLUMN, JudgedMetrics, UNPRICED_COLUMN};
use super::target::{Language, Target};
use super::user_function::{CallLimits, FunctionSpec, UserFunction};
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Kind, Metric, Param, Values};
use crate::support::console::grouped;
use crate::support::error::{Error, Result, position, unknown};
use crate::support::measure::Load;
use crate::support::random::Stream;

pub const NAME: &str = "function";
pub const KEYS: [&str; 2] = ["timeout", "notes"];
/// A generated argument is sent to the driver whole, so a larger one is refused.
pub const MAX_ITEMS: u64 = 4_000_000;
/// The memory that is charged for each level of a Python recursion, which is about what a frame takes.
const FRAME_BYTES: f64 = 200.0;
/// No call in a config's run has a limit of work, other than its `timeout`.
const NO_LIMIT: f64 = 1e15;

/// The functions of one design. Each is loaded when a trial first needs it.
pub struct LoadedFunctions {
    folder: PathBuf,
    timeout: Duration,
    loaded: Mutex<HashMap<FunctionSpec, Result<Arc<UserFunction>>>>,
}

/// One cell of the kind `function`: a function, a shape of input, and the value of each size.
pub struct FunctionExperiment {
    pub(super) functions: Arc<LoadedFunctions>,
    pub(super) spec: FunctionSpec,
    /// `None` if the arguments follow from the set-up or from the function's types.
    pub(super) arguments: Option<Arguments>,
    pub(super) case: String,
    /// The cell's values, among which are its sizes.
    pub(super) values: Values,
    pub(super) limits: CallLimits,
}

impl LoadedFunctions {
    /// The functions' paths start from `folder`. Loading one, or calling it, may take `timeout`.
    pub fn new(folder: PathBuf, timeout: Duration) -> Self {
        Self {
            folder,
            timeout,
            loaded: Mutex::default(),
        }
    }

    pub fn get(&self, spec: &FunctionSpec) -> Result<Arc<UserFunction>> {
        let load = || UserFunction::load(spec, &self.folder, self.timeout).map(Arc::new);
        let mut loaded = self.loaded.lock().expect("loading does not panic");
        loaded.entry(spec.clone()).or_insert_with(load).clone()
    }
}

impl Experiment for FunctionExperiment {
    fn kind() -> Kind {
        let text = |name, default, about| Param::text(name, default).about(about).treatment();
        Kind::new(
            NAME,
            "Calls of a Python, Java or JavaScript function, at several sizes",
        )
        .trials(3)
        .extended_by(NAME, &KEYS)
        .running_user_code()
        .param(text("function", "", "FILE:FUNCTION"))
        .param(
            text(
                "args",
                "",
                "The arguments, such as ints(n); each size in them is a parameter too",
            )
            .added_later(),
        )
        .param(
            text(
                "setup",
                "",
                "A function that takes the sizes and returns the arguments",
            )
            .added_later(),
        )
        .param(text("case", "random", "The shape of the input"))
        .param(
            Param::flag("valgrind", false)
                .about("Count the instructions of Java or JavaScript")
                .treatment()
                .added_later(),
        )
        .metric(metrics::steps())
        .metric(metrics::instructions())
        .metric(metrics::memory())
        .metric(metrics::allocated())
        .metric(metrics::depth())
        .metric(Metric::time())
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let optional = |name| Some(cell.get::<&str>(name)).filter(|text| !text.is_empty());
        let target = Target::read_in(cell.get("function"), &cell.files.folder)
            .map_err(|error| cell.reject("function", error))?;
        let setup = optional("setup").map(|text| target.setup(text));
        let setup = setup
            .transpose()
            .map_err(|error| cell.reject("setup", error))?;
        let arguments = optional("args").map(Arguments::parse);
        let arguments = arguments
            .transpose()
            .map_err(|error| cell.reject("args", error))?;
        for (param, target) in [("function", Some(&target)), ("setup", setup.as_ref())] {
            let Some(Target { file, .. }) = target else {
                continue;
            };
            if !cell.files.folder.join(file).is_file() {
                return Err(cell.reject(param, format!("there is no file {}", file.display())));
            }
            cell.depend_on_code(file);
        }
        let mut case: String = cell.get("case");
        if let Some(arguments) = &arguments {
            if setup.is_some() {
                return Err(cell.reject("setup", "give `args` or `setup`, and not both"));
            }
            size_values(arguments, &cell.values).map_err(|error| cell.reject("args", error))?;
            if cell.is_given("case") {
                case = find_case(&case, &arguments.cases())
                    .map_err(|error| cell.reject("case", error))?;
            }
        } else if setup.is_some() {
            cell.settle("case", Some(SETUP_CASE.into()));
        }
        let functions: Arc<LoadedFunctions> = cell.shared();
        let timeout = functions.timeout;
        Ok(Self {
            spec: FunctionSpec {
                arity: arguments.as_ref().map(|arguments| arguments.list.len()),
                uses_valgrind: cell.get("valgrind") && target.language != Language::Python,
                target,
                setup,
            },
            functions,
            arguments,
            case,
            values: cell.values.clone(),
            limits: CallLimits {
                effort: NO_LIMIT,
                seconds: NO_LIMIT,
                timeout,
                deadline: None,
            },
        })
    }

    fn has_metric(&self, name: &str) -> bool {
        JudgedMetrics::new(self.spec.target.language, self.spec.uses_valgrind).records(name)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let function = self.functions.get(&self.spec)?;
        let arguments = self.arguments(&function)?;
        let names = arguments.size_names();
        let values = size_values(&arguments, &self.values)?;
        // Each size has inputs of its own, so that one lucky draw does not bend the whole curve.
        let size_bytes: Vec<u8> = values.iter().flat_map(|size| size.to_le_bytes()).collect();
        let mut stream = Stream::keyed(trial.world().next_u64(), xxh3_64(&size_bytes));
        let inputs = arguments.values(
            Sizes {
                names: &names,
                values: &values,
            },
            &self.case,
            &mut stream,
        );
        let wants_profile = trial.number() == 1;
        let cost = function.call(
            &arguments,
            inputs,
            stream.child_seed(),
            self.limits,
            wants_profile,
        )?;

        let reply = cost.reply;
        trial.record("time", reply.seconds);
        // The driver times the call alone, so the rest of the trial says nothing about a busy machine.
        trial.row.load = Some(Load::default());
        if self.spec.target.language != Language::Python {
            trial.record("instructions", cost.instructions);
            trial.record("allocated", reply.bytes);
            return Ok(());
        }
        trial.record("steps", reply.steps);
        trial.record("memory", reply.bytes + FRAME_BYTES * reply.depth);
        trial.record("depth", reply.depth);
        trial.record_extra(EFFORT_COLUMN, reply.effort);
        trial.record_extra(UNPRICED_COLUMN, reply.unpriced);
        trial.record_extra(BITS_COLUMN, reply.bits);
        if wants_profile {
            trial.attach(&reply.profile);
        }
        Ok(())
    }
}

impl FunctionExperiment {
    /// The arguments of the set-up if there is one, and otherwise those of the function.
    fn arguments(&self, function: &UserFunction) -> Result<Arguments> {
        if let Some(sizes) = function.setup_sizes() {
            return Ok(Arguments::of_sizes(&sizes));
        }
        if let Some(arguments) = &self.arguments {
            function.check_arity(arguments)?;
            return Ok(arguments.clone());
        }
        let inference = Inference {
            parameters: function.parameters(),
            claims: Vec::new(),
            source: "",
        };
        inference.usual_arguments()
    }
}

/// The case among `cases` that `name` means, in any letter case.
pub fn find_case(name: &str, cases: &[String]) -> Result<String> {
    match position(name, cases.iter().map(String::as_str)) {
        Some(index) => Ok(cases[index].clone()),
        None => Err(Error::new(unknown("case", name, cases))),
    }
}

/// The value of each of the arguments' sizes, among a cell's `values`.
fn size_values(arguments: &Arguments, values: &Values) -> Result<Vec<u64>> {
    let names = arguments.size_names();
    let mut sizes = Vec::new();
    for name in &names {
        match values.find(name).and_then(|value| value.number()) {
            Some(size) if size >= 0.0 && size.fract() == 0.0 => sizes.push(size as u64),
            _ => {
                return Err(Error::new(format!(
                    "the size {name} needs whole numbers under [params], as in {name} = [8, 16, 32, 64]"
                )));
            }
        }
    }
    if arguments.items(Sizes {
        names: &names,
        values: &sizes,
    }) > MAX_ITEMS
    {
        return Err(Error::new(format!(
            "an argument may have at most {} items",
            grouped(MAX_ITEMS)
        )));
    }
    Ok(sizes)
}
