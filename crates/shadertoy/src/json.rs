//! The JSON as it is written, in the API's spelling or the export's.

use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;
use shadelab_base::{Error, Place, Result};

/// A shader, or something that holds shaders.
#[derive(Deserialize)]
#[serde(expecting = "a Shadertoy shader in braces")]
pub(crate) struct Holder {
    #[serde(default)]
    pub info: Info,
    pub renderpass: Option<Vec<Pass>>,
    #[serde(rename = "Shader")]
    shader: Option<Box<Holder>>,
    #[serde(default)]
    shaders: Vec<Holder>,
    #[serde(rename = "Error")]
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "the shader's `info` in braces")]
pub(crate) struct Info {
    pub id: String,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a pass in braces")]
pub(crate) struct Pass {
    pub code: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub r#type: String,
    #[serde(default)]
    pub inputs: Vec<Input>,
    #[serde(default)]
    pub outputs: Vec<Output>,
}

#[derive(Deserialize)]
#[serde(expecting = "an input in braces")]
pub(crate) struct Input {
    pub channel: usize,
    #[serde(default)]
    pub id: Value,
    pub ctype: Option<String>,
    pub r#type: Option<String>,
    pub src: Option<String>,
    pub filepath: Option<String>,
    #[serde(default)]
    pub sampler: Sampler,
}

#[derive(Deserialize)]
#[serde(expecting = "an output in braces")]
pub(crate) struct Output {
    pub id: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a sampler in braces")]
pub(crate) struct Sampler {
    pub filter: Value,
    pub wrap: Value,
    pub vflip: Value,
    pub srgb: Value,
}

/// A number, a flag or a text as a word in lower case. The site writes `257` and `true` with and without quotes.
pub(crate) fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from).to_lowercase()
}

fn explained(cause: serde_json::Error, text: &str, file: &str) -> Error {
    let full = cause.to_string();
    let what = full.rsplit_once(" at line ").map_or(&*full, |(what, _)| what);
    let message = match cause.classify() {
        Category::Eof if text.trim().is_empty() => "this file is empty".into(),
        Category::Eof => "the JSON stops short: the file is cut off, or a bracket or a quote is not closed".into(),
        Category::Data => format!("{what}, at column {}", cause.column()),
        _ => format!("this is not valid JSON: {what}, at column {}", cause.column()),
    };
    // The site writes a whole shader on one line, so its start would not help.
    let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
    let near = &line[line.floor_char_boundary(cause.column().saturating_sub(80))..];
    Error::input(message).at(Place { line: Some(cause.line().max(1) as u32), ..Place::line(file, near, 1) })
}

/// All the shaders in a file. There is at least one.
pub(crate) fn shaders(text: &str, file: &str) -> Result<Vec<Holder>> {
    let is_list = text.trim_start().starts_with('[');
    let read = if is_list { serde_json::from_str(text) } else { serde_json::from_str(text).map(|one| vec![one]) };
    let outer: Vec<Holder> = read.map_err(|cause| explained(cause, text, file))?;
    let mut shaders = Vec::new();
    for mut holder in outer {
        if let Some(error) = holder.error {
            return Err(Error::input(format!("Shadertoy answered with an error in place of a shader: {error}")));
        }
        shaders.extend(holder.shader.take().map(|shader| *shader));
        shaders.append(&mut holder.shaders);
        shaders.push(holder);
    }
    shaders.retain(|shader| shader.renderpass.is_some());
    if shaders.is_empty() {
        return Err(Error::input("this JSON is not a Shadertoy shader: it has no `renderpass`"));
    }
    Ok(shaders)
}
