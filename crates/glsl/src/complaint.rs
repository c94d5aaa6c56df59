//! glslang's log as data. Nothing else reads its words.

use crate::{SourceMap, user_name};
use shadelab_base::{Error, ErrorKind};

/// The start of the `#error` that stands for an include that failed; that failure's number follows.
pub(crate) const FAILED_INCLUDE: &str = "sl_failed_include_";

/// glslang's first complaint.
#[derive(Debug)]
pub(crate) struct Complaint {
    pub line: Option<u32>,
    pub message: String,
    pub cause: Cause,
}

/// The complaints that we can do something about.
#[derive(Debug, PartialEq)]
pub(crate) enum Cause {
    FailedInclude(usize),
    /// The input of that name is assigned to.
    InputModified(String),
    /// The function of that name does not take these arguments.
    NoOverload(String),
    /// That operator, `&`, `|` or `^`, stands between flags.
    BitsOfFlags(String),
    Redefinition(String),
    WrongReturnType,
    /// A value of another type is assigned to one of this.
    WrongAssignedType(String),
    ConditionIsNoFlag,
    Other,
}

impl Complaint {
    /// Reads a log, whose lines look like `ERROR: 0:12: 'x' : undeclared identifier`.
    pub fn new(log: &str) -> Self {
        let first = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log.trim());
        let located = first.strip_prefix("0:").and_then(|rest| rest.split_once(':'));
        let (line, message) = located.map_or((None, first), |(line, message)| (line.parse().ok(), message));
        let words = message.trim().trim_start_matches("'' :").split_whitespace();
        let message = words.collect::<Vec<_>>().join(" ").replace("' : ", "': ");
        Self { line, cause: cause_of(&message).unwrap_or(Cause::Other), message }
    }

    /// It as an error, in the user's names and at the user's line.
    pub fn explained(self, map: &SourceMap) -> Error {
        // A complaint about the end of the text, such as a missing brace, belongs to the last line.
        let nearby = |line: u32| (line.saturating_sub(4)..=line).rfind(|&line| map.origin(line).is_some());
        Error::new(ErrorKind::Shader, user_name(&self.message)).at(map.place(self.line.and_then(nearby).unwrap_or(0)))
    }
}

fn cause_of(message: &str) -> Option<Cause> {
    if let Some((_, number)) = message.split_once(FAILED_INCLUDE) {
        return Some(Cause::FailedInclude(number.parse().ok()?));
    }
    if message.ends_with("(can't modify shader input)") {
        return Some(Cause::InputModified(message.split('"').nth(1)?.into()));
    }
    if message == "boolean expression expected" {
        return Some(Cause::ConditionIsNoFlag);
    }
    let (subject, fault) = message.strip_prefix('\'')?.split_once("': ")?;
    Some(match subject {
        _ if fault.starts_with("no matching overloaded function") => Cause::NoOverload(subject.into()),
        _ if fault == "redefinition" => Cause::Redefinition(subject.into()),
        "&" | "|" | "^" if fault.matches(" bool'").count() == 2 => Cause::BitsOfFlags(subject.into()),
        "return" if fault.starts_with("cannot convert") => Cause::WrongReturnType,
        "=" | "assign" if fault.starts_with("cannot convert") => {
            Cause::WrongAssignedType(type_name(fault.rsplit_once("' to '")?.1)?)
        }
        _ => return None,
    })
}

/// GLSL's name for what glslang calls ` temp 3-component vector of float'`. Arrays and matrices have none here.
fn type_name(description: &str) -> Option<String> {
    let scalar = description.trim_end_matches('\'').rsplit(' ').next()?;
    let prefix = ["", "i", "u", "b"][["float", "int", "uint", "bool"].iter().position(|&name| name == scalar)?];
    match description.split_once("-component") {
        _ if description.contains("array") || description.contains("matrix") => None,
        Some((size, _)) => Some(format!("{prefix}vec{}", size.chars().last()?)),
        None => Some(scalar.into()),
    }
}
