//! The values of an object's instances, typed in or from a CSV file.

use crate::reader::Reader;
use shadelab_base::{Error, Place, Result, files, limits, pasted};
use shadelab_frame::Column;
use shadelab_scene::Instances;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub struct InstanceTable {
    pub count: u32,
    pub columns: Vec<Arc<Column>>,
}

/// A matrix has this many numbers.
const MOST_COMPONENTS: usize = 16;

impl InstanceTable {
    pub(crate) fn load(instances: &Instances, reader: &mut Reader) -> Result<Self> {
        let columns = match instances {
            Instances::Count(count) => return Ok(Self { count: *count, columns: Vec::new() }),
            Instances::Typed(typed) => {
                typed.iter().map(|(name, rows)| Column::new(name, rows.width(), rows.numbers())).collect()
            }
            Instances::File(name) => {
                let path = reader.locate(name);
                read_csv(&files::text(&reader.read(&path, limits::FILE_BYTES)?), &path)?
            }
        };
        let count = columns.first().map_or(0, Column::count) as u32;
        Ok(Self { count, columns: columns.into_iter().map(Arc::new).collect() })
    }
}

/// The attribute and the component that a heading such as `offset.x` or `matrix.12` stands for.
fn heading(text: &str) -> Result<(&str, usize), String> {
    let Some((name, part)) = text.rsplit_once('.') else { return Ok((text, 0)) };
    let letter = || ["xyzw", "rgba", "stpq", "uv"].iter().find_map(|letters| letters.find(&part.to_lowercase()));
    let component = part.parse().ok().or_else(|| letter().filter(|_| part.len() == 1));
    let component = component.filter(|&component| component < MOST_COMPONENTS);
    component
        .map(|component| (name, component))
        .ok_or_else(|| format!("`{text}` has to end in .x to .w, or in .0 to .15"))
}

/// For each attribute, the field of each of its components.
fn attributes(headings: &csv::StringRecord) -> Result<BTreeMap<&str, Vec<usize>>, String> {
    let mut found = BTreeMap::<&str, BTreeMap<usize, usize>>::new();
    for (field, text) in headings.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
        if text.contains([';', '\t']) {
            return Err("the columns have to be separated by commas, and numbers need a decimal point".into());
        }
        if text.parse::<f64>().is_ok() {
            return Err("the first line has to name the columns, as in `offset.x,offset.y`".into());
        }
        let (name, component) = heading(text)?;
        if found.entry(name).or_default().insert(component, field).is_some() {
            return Err(format!("two columns are both `{text}`"));
        }
    }
    for (name, components) in &found {
        if let Some(missing) = (0..components.len()).find(|component| !components.contains_key(component)) {
            return Err(format!("there is no column `{name}.{missing}`, though a later one is there"));
        }
    }
    if found.is_empty() {
        return Err("the first line has to name the columns, as in `offset.x,offset.y`".into());
    }
    Ok(found.into_iter().map(|(name, components)| (name, components.into_values().collect())).collect())
}

fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| (*number as f32).is_finite()).ok_or_else(|| {
        text.chars().find_map(pasted).unwrap_or_else(|| format!("expected a number, but found `{text:.40}`"))
    })
}

fn read_csv(text: &str, path: &Path) -> Result<Vec<Column>> {
    let at = |record: &csv::StringRecord, message: String| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        // A record's position is that of the line ends before it.
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        Error::input(message).at(Place::offset(path.display(), text, start))
    };
    let unreadable = |cause: csv::Error| Error::input(cause).at(Place::file(path.display()));
    let mut csv = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let headings = csv.headers().map_err(unreadable)?.clone();
    let attributes = attributes(&headings).map_err(|message| at(&headings, message))?;
    let mut numbers = vec![Vec::new(); attributes.len()];
    let mut record = csv::StringRecord::new();
    let mut count = 0;
    while csv.read_record(&mut record).map_err(unreadable)? {
        if record.iter().all(str::is_empty) {
            continue;
        }
        count += 1;
        limits::INSTANCES.check(count).map_err(|error| error.at(Place::file(path.display())))?;
        if record.iter().skip(headings.len()).any(|surplus| !surplus.is_empty()) {
            return Err(at(&record, format!("this line has {} values for {} columns", record.len(), headings.len())));
        }
        for (numbers, fields) in numbers.iter_mut().zip(attributes.values()) {
            for &field in fields {
                let read = number(record.get(field).unwrap_or_default());
                numbers.push(read.map_err(|message| at(&record, format!("{}: {message}", &headings[field])))?);
            }
        }
    }
    Ok(attributes
        .iter()
        .zip(numbers)
        .map(|((name, fields), numbers)| Column::new(name, fields.len(), &numbers))
        .collect())
}
