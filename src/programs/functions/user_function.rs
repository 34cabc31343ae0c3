//! A user's function, loaded in a driver and ready to be called.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Value, json};

use super::arguments::{Argument, Arguments, Generator};
use super::protocol::{ListedFunction, Reply, ask};
use super::target::{Language, Target};
use super::types::{Parameter, ValueType};
use crate::programs::driver::{JavaClasses, node_command, python_command};
use crate::programs::time_limit::ending_by;
use crate::programs::valgrind::{MarkCounter, check_valgrind, valgrind_limit};
use crate::support::child::{Command, Pool, Scratch};
use crate::support::console::counted;
use crate::support::error::{Cause, Error, Result, unknown_among};

/// Which function to load, and how to call it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FunctionSpec {
    pub target: Target,
    pub setup: Option<Target>,
    /// The number of arguments, if that is known. It chooses among a Java method's overloads.
    pub arity: Option<usize>,
    /// Whether the instructions of each call are counted.
    pub uses_valgrind: bool,
}

/// When to give up on one call.
#[derive(Clone, Copy)]
pub struct CallLimits {
    /// The most effort that counting a Python call may take, in lines.
    pub effort: f64,
    /// The most seconds that a Java or JavaScript call may take, if it is to be measured further.
    pub seconds: f64,
    /// The time after which the driver is killed.
    pub timeout: Duration,
    /// When to stop, whatever the other limits allow.
    pub deadline: Option<Instant>,
}

/// What one call cost.
pub struct CallCost {
    pub reply: Reply,
    pub instructions: Option<f64>,
}

pub struct UserFunction {
    spec: FunctionSpec,
    function: ListedFunction,
    setup: Option<ListedFunction>,
    drivers: Arc<Pool>,
    counting: Option<CountingDrivers>,
    /// The folder of the driver's files. It is dropped after the drivers.
    _scratch: Scratch,
}

/// Drivers that run under Callgrind.
struct CountingDrivers {
    drivers: Arc<Pool>,
    marks: MarkCounter,
}

impl UserFunction {
    /// Loads the function, whose paths start from `folder`. Its file's own code may run for `timeout`.
    pub fn load(spec: &FunctionSpec, folder: &Path, timeout: Duration) -> Result<Self> {
        let language = spec.target.language;
        let scratch = Scratch::new()?;
        let targets = [&spec.target].into_iter().chain(&spec.setup);
        let files: Vec<&Path> = targets
            .map(|target| target.file.as_path())
            .unique()
            .collect();
        let mut classes = None;
        let command = match language {
            Language::Python => python_command("growth", &scratch, folder)?,
            Language::JavaScript => node_command(&scratch, folder)?,
            Language::Java => classes
                .insert(JavaClasses::compile(&files, &scratch, folder)?)
                .command(),
        };
        let drivers = Pool::new("the call", command.clone(), timeout, None);
        let list = |target: &Target| {
            let declared = classes
                .as_ref()
                .map(|classes| classes.declared_in(&target.file));
            let request = json!({ "list": target.file, "classes": declared.transpose()? });
            ask(&drivers, language, &request, timeout)
                .map_err(|error| loading_error(&error, target))
        };
        let listing = list(&spec.target)?;
        let setup = match &spec.setup {
            Some(setup) => Some(find(setup, &list(setup)?.functions, None)?),
            None => None,
        };
        let mut functions = listing.functions;
        if spec.target.name.is_empty() {
            functions.retain(|function| {
                setup
                    .as_ref()
                    .is_none_or(|setup| setup.name != function.name)
            });
        }
        let counting = spec
            .uses_valgrind
            .then(|| CountingDrivers::new(language, command, listing.executable));
        Ok(Self {
            function: find(&spec.target, &functions, spec.arity)?,
            spec: spec.clone(),
            setup,
            drivers,
            counting: counting.transpose()?,
            _scratch: scratch,
        })
    }

    /// The function's name, with its class if it has one.
    pub fn name(&self) -> &str {
        &self.function.name
    }

    /// The class of the new instance that each call gets, if such an instance can hold data and no
    /// set-up fills it.
    pub fn empty_instance(&self) -> Option<&str> {
        let (class, _) = self.function.name.rsplit_once('.')?;
        (self.function.has_state && self.setup.is_none()).then_some(class)
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.function.parameters
    }

    /// The names of the sizes that the set-up takes, if there is a set-up.
    pub fn setup_sizes(&self) -> Option<Vec<String>> {
        let parameters = &self.setup.as_ref()?.parameters;
        Some(
            parameters
                .iter()
                .map(|parameter| parameter.name.clone())
                .collect(),
        )
    }

    /// Fails unless `arguments` fill the function's parameters. Python and JavaScript may take more.
    pub fn check_arity(&self, arguments: &Arguments) -> Result<()> {
        let (given, needed) = (arguments.list.len(), self.parameters().len());
        if given == needed || (given > needed && self.spec.target.language != Language::Java) {
            return Ok(());
        }
        let names = self
            .parameters()
            .iter()
            .map(|parameter| &parameter.name)
            .join(", ");
        Err(Error::new(format!(
            "{}({names}) takes {}, and \"{arguments}\" gives {given}",
            self.name(),
            counted(needed as u64, "argument")
        )))
    }

    /// Measures one call. `values` are those of `arguments`, which go to the set-up if there is one.
    pub fn call(
        &self,
        arguments: &Arguments,
        values: Vec<Value>,
        seed: u32,
        limits: CallLimits,
        wants_profile: bool,
    ) -> Result<CallCost> {
        let language = self.spec.target.language;
        let setup = self.spec.setup.as_ref().zip(self.setup.as_ref());
        let mut request = json!({
            "function": reference(&self.spec.target, &self.function),
            "setup": setup.map(|(target, listed)| reference(target, listed)),
            "arguments": self.wire_arguments(arguments, values),
            "seed": seed,
            "max_effort": limits.effort,
            "max_seconds": limits.seconds,
            "wants_profile": wants_profile,
        });
        let reply = ask(
            &self.drivers,
            language,
            &request,
            ending_by(limits.timeout, limits.deadline),
        )?;
        let mut instructions = None;
        if let Some(CountingDrivers { drivers, marks }) = &self.counting {
            request["keeps_state"] = reply.keeps_state.into();
            let marked = ask(
                drivers,
                language,
                &request,
                ending_by(valgrind_limit(limits.timeout), limits.deadline),
            )?;
            instructions = Some(marks.take_least(marked.pid, marked.calls)?);
        }
        Ok(CallCost {
            reply,
            instructions,
        })
    }

    /// The arguments as the driver takes them. Python and JavaScript parse them anew for each call.
    fn wire_arguments(&self, arguments: &Arguments, values: Vec<Value>) -> Value {
        let language = self.spec.target.language;
        let mut conformed = Vec::new();
        for (index, value) in values.into_iter().enumerate() {
            let declared = self
                .setup
                .as_ref()
                .unwrap_or(&self.function)
                .parameters
                .get(index);
            let mut value_type = declared.map_or(ValueType::Any, Parameter::value_type);
            let is_graph = matches!(&arguments.list[index], Argument::Generated(call) if call.generator == Generator::Graph);
            if is_graph && value_type == ValueType::Any {
                // Most Python code for graphs works on a dict, and only some on a list.
                value_type = ValueType::Collection("dict", Box::new(ValueType::Any));
            }
            conformed.push(value_type.conform(value, language == Language::Python));
        }
        match language {
            Language::Java => conformed.into(),
            _ => Value::from(conformed).to_string().into(),
        }
    }
}

impl Drop for UserFunction {
    fn drop(&mut self) {
        self.drivers.kill_idle();
        if let Some(counting) = &self.counting {
            counting.drivers.kill_idle();
        }
    }
}

impl CountingDrivers {
    fn new(language: Language, mut command: Command, executable: String) -> Result<Self> {
        check_valgrind()?;
        // These are what `Runtime.maxMemory()` and `process.ppid` call.
        let mark = if language == Language::Java {
            "JVM_MaxMemory"
        } else {
            "uv_os_getppid"
        };
        command.words[0] = executable;
        let marks = MarkCounter::new()?;
        let drivers = Pool::new(
            "under Valgrind, the call",
            marks.wrap(&command, mark),
            Duration::ZERO,
            None,
        );
        Ok(Self { drivers, marks })
    }
}

/// How a request names a function.
fn reference(target: &Target, listed: &ListedFunction) -> Value {
    json!({ "file": target.file, "name": listed.name, "handle": listed.handle, "arity": listed.parameters.len() })
}

fn loading_error(error: &Error, target: &Target) -> Error {
    let file = target.file.display();
    let mut message = format!("loading {file}, {error}").replacen("the call", "its code", 1);
    if target.language == Language::Python
        && (error.cause == Cause::Timeout
            || message.contains("EOFError")
            || message.contains("SystemExit"))
    {
        message += "\nPut top-level code, other than imports and definitions, under `if __name__ == \"__main__\":`.";
    }
    Error::failure(message)
}

/// The function that `target` names. Its class may be left out if only one class has such a method,
/// and its name if the file has only one function.
fn find(
    target: &Target,
    functions: &[ListedFunction],
    arity: Option<usize>,
) -> Result<ListedFunction> {
    let short_name = |function: &ListedFunction| {
        function
            .name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let mut found: Vec<&ListedFunction> = functions
        .iter()
        .filter(|function| function.name == target.name)
        .collect();
    let mut choices: Vec<&ListedFunction> = functions.iter().collect();
    choices.retain(|function| {
        !short_name(function).starts_with("__") && short_name(function) != "main"
    });
    if target.name.is_empty() {
        found = choices.clone();
    } else if found.is_empty() {
        found.extend(
            functions
                .iter()
                .filter(|function| short_name(function) == target.name),
        );
    }
    let file = target.file.display();
    let names: Vec<&str> = found
        .iter()
        .map(|function| function.name.as_str())
        .unique()
        .collect();
    match names[..] {
        [] if choices.is_empty() => Err(Error::new(format!("{file} defines no function"))),
        [] => {
            let has_class = target.name.contains('.');
            let known = choices.iter().map(|function| {
                if has_class {
                    function.name.clone()
                } else {
                    short_name(function)
                }
            });
            Err(Error::new(unknown_among(
                "function",
                &target.name,
                known.unique(),
            )))
        }
        [_] => {
            let with_arity = found
                .iter()
                .find(|function| Some(function.parameters.len()) == arity);
            Ok((*with_arity.unwrap_or(&found[0])).clone())
        }
        [first, ..] => Err(Error::new(format!(
            "several functions match: {}; name one, as in {file}:{first}",
            names.join(", ")
        ))),
    }
}
