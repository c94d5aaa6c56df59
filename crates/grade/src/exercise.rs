//! `exercise.toml`, and the scene of each of its views.

use serde::Deserialize;
use shadelab_base::{Error, Place, Result, files, limits, pasted_at, unknown};
use shadelab_compose::{Composer, Timeline};
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend, Draw, Frame, Image};
use shadelab_scene::{Scene, parse_changes};
use shadelab_shadertoy::split_name;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::DeTable;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    scene: Spanned<String>,
    submit: Spanned<Vec<String>>,
    #[serde(default)]
    view: Vec<Spanned<ViewEntry>>,
    #[serde(default)]
    variant: Vec<Variant>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct ViewEntry {
    name: Option<String>,
    time: Option<f64>,
    set: Vec<String>,
    points: Option<f64>,
}

/// The solution with an edit.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variant {
    pub name: String,
    pub replace: Spanned<[String; 2]>,
    pub hint: Option<String>,
    #[serde(default)]
    pub accept: bool,
}

pub(crate) struct View {
    pub name: String,
    pub points: f64,
    pub scene: Scene,
}

pub(crate) struct Exercise {
    pub path: PathBuf,
    text: String,
    /// The files that a submission supplies: each one's name, and where the teacher's is.
    pub submit: Spanned<Vec<(String, PathBuf)>>,
    pub views: Vec<View>,
    pub variants: Vec<Variant>,
}

const KEYS: &[&str] = &["scene", "submit", "view", "variant"];
const VIEW_KEYS: &[&str] = &["name", "time", "set", "points"];
const VARIANT_KEYS: &[&str] = &["name", "replace", "hint", "accept"];

/// Reads the file's text. An error comes with its offset there.
fn parse(text: &str) -> Result<File, (usize, String)> {
    let offset = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    let message = |error: &toml::de::Error| error.message().trim().to_owned();
    let syntax = |error| (offset(&error), pasted_at(text, offset(&error)).unwrap_or_else(|| message(&error)));
    let top = DeTable::parse(text).map_err(syntax)?.into_inner();
    let mut tables = vec![(&top, KEYS)];
    for (list, keys) in [("view", VIEW_KEYS), ("variant", VARIANT_KEYS)] {
        let items = top.get(list).and_then(|list| list.get_ref().as_array()).into_iter().flatten();
        tables.extend(items.filter_map(|item| Some((item.get_ref().as_table()?, keys))));
    }
    for (table, keys) in tables {
        if let Some(key) = table.keys().find(|key| !keys.contains(&&**key.get_ref())) {
            return Err((key.span().start, unknown("key", key.get_ref(), keys)));
        }
    }
    toml::from_str(text).map_err(|error| (offset(&error), message(&error)))
}

impl View {
    /// Its frame as `change` leaves it, with `cpu` ready to draw that next.
    pub fn frame(&self, cpu: &mut Cpu, composer: &mut Composer, mut change: impl FnMut(&mut Frame)) -> Result<Frame> {
        let draw = |mut earlier| {
            change(&mut earlier);
            cpu.draw(&earlier)
        };
        let mut frame = composer.catch_up(&self.scene, self.scene.settings.time, &mut Timeline::default(), draw)?.frame;
        change(&mut frame);
        Ok(frame)
    }
}

impl Exercise {
    /// Reads an exercise from its folder, or from its `exercise.toml`.
    pub fn open(input: &Path) -> Result<Self> {
        let path = if input.is_file() { input.to_owned() } else { files::locate(input, "exercise.toml") };
        let folder = path.parent().unwrap_or(input);
        let text = files::text(&files::read(&path, limits::SCENE_BYTES)?).into_owned();
        let at = |offset: usize| Place::offset(path.display(), &text, offset);
        let mut file = parse(&text).map_err(|(offset, message)| Error::input(message).at(at(offset)))?;
        let scene = shadelab_formats::open(files::locate(&folder.join("."), file.scene.get_ref()))
            .map_err(|error| error.at(at(file.scene.span().start)))?;
        if file.submit.get_ref().is_empty() {
            return Err(Error::input("`submit` has to name at least one shader").at(at(file.submit.span().start)));
        }
        if file.view.is_empty() {
            file.view.push(Spanned::new(0..0, ViewEntry::default()));
        }
        let view = |(entry, number): (&Spanned<ViewEntry>, usize)| {
            let ViewEntry { name, time, set, points } = entry.get_ref();
            let mut scene = scene.clone();
            let changed = parse_changes(set).and_then(|mut changes| {
                changes.extend(time.map(|time| ("time".into(), time.into())));
                Composer::default().set(&mut scene, &changes)
            });
            let points = Some(points.unwrap_or(1.0))
                .filter(|points| (0.0..1e9).contains(points))
                .ok_or_else(|| Error::input("`points` cannot be negative"));
            let view = changed.and(points).map(|points| View {
                name: name.clone().unwrap_or_else(|| format!("view {number}")),
                points,
                scene,
            });
            view.map_err(|error| error.at(at(entry.span().start)))
        };
        let views = file.view.iter().zip(1..).map(view).collect::<Result<_>>()?;
        let locate = |name: &String| {
            Some(files::locate(scene.origin.folder(), name))
                .filter(|path| path.exists())
                .unwrap_or_else(|| files::locate(folder, name))
        };
        let submit = Spanned::new(
            file.submit.span(),
            file.submit.get_ref().iter().map(|name| (name.clone(), locate(name))).collect(),
        );
        Ok(Self { submit, views, variants: file.variant, path, text })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn place<T>(&self, value: &Spanned<T>) -> Place {
        Place::offset(self.path.display(), &self.text, value.span().start)
    }

    /// Each view's picture, with the shaders that `composer` has.
    pub fn render(&self, composer: &mut Composer) -> Result<Vec<Image>> {
        self.render_only(composer, |_| true)
    }

    /// Each view's picture without what the submitted shaders draw.
    pub fn render_backdrops(&self, composer: &mut Composer) -> Result<Vec<Image>> {
        let mut is_submitted = HashMap::new();
        self.render_only(composer, |draw| {
            let mut sources = draw.program.shaders.iter().flat_map(|shader| shader.map.files());
            !sources.any(|source| {
                let file = split_name(&source.name).map_or(&*source.name, |(file, _)| file);
                let find = || self.submit.get_ref().iter().any(|(_, path)| files::is_same(path, file.as_ref()));
                *is_submitted.entry(source.name.clone()).or_insert_with(find)
            })
        })
    }

    fn render_only(&self, composer: &mut Composer, mut is_drawn: impl FnMut(&Draw) -> bool) -> Result<Vec<Image>> {
        let mut cpu = Cpu::new();
        let mut pictures = Vec::new();
        for view in &self.views {
            let frame = view.frame(&mut cpu, composer, |frame| {
                for pass in &mut frame.passes {
                    pass.draws.retain(&mut is_drawn);
                }
            })?;
            cpu.draw(&frame)?;
            pictures.push(cpu.read());
        }
        Ok(pictures)
    }
}
