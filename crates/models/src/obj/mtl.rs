//! The syntax of a material library. A statement that is malformed or unknown costs only itself and a warning.

use crate::scanner::{Fault, Scanner, Source, is_one_of, not_understood};
use crate::{Model, Surface, companions};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

/// Properties that Phong lighting has no use for: the format's own, its physically based extension's, and some
/// that common exporters add.
const WITHOUT_EFFECT: &[&str] =
    &["illum", "ke", "ni", "tf", "kt", "km", "sharpness", "map_aat", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"];
/// The statements that name a picture and do not start with `map_`.
const OTHER_MAPS: &[&str] = &["bump", "disp", "decal", "refl", "norm"];

/// A material whose pictures have not been looked for.
#[derive(Default)]
pub struct Material {
    pub surface: Surface,
    pub diffuse_map: Option<Map>,
    pub specular_map: Option<Map>,
    /// Whether `d` was given. Exporters disagree on which way `Tr` runs, so `d` wins.
    has_dissolve: bool,
}

/// A picture's name, and its offset in the library.
pub struct Map {
    pub name: String,
    pub offset: usize,
}

/// The library's materials by name, in order. Warnings, and every picture that it names, go to `model`.
pub fn read(source: Source, model: &mut Model) -> Vec<(String, Material)> {
    let mut materials: Vec<(String, Material)> = Vec::new();
    let mut pictures = FxHashSet::default();
    let mut scanner = source.scanner();
    while let Some(word) = scanner.statement() {
        let keyword = word.to_ascii_lowercase();
        let offset = scanner.offset();
        let is_map = keyword.starts_with("map_") || is_one_of(&keyword, OTHER_MAPS);
        if is_map {
            let mut ahead = scanner;
            pictures.extend(map(&mut ahead).map(|map| map.name));
        }
        match materials.last_mut() {
            _ if keyword == "newmtl" => materials.push((unquoted(&scanner.name()).to_owned(), Material::default())),
            None => model.warn_once("lines before the first `newmtl` are left out", source, offset),
            Some((_, material)) => match material.set(&keyword, &mut scanner) {
                Ok(is_known) if is_known || is_map || is_one_of(&keyword, WITHOUT_EFFECT) => {}
                Ok(_) => model.warn_once(&not_understood(word), source, offset),
                Err(fault) => model.warn(|| source.error(fault)),
            },
        }
    }
    model.files.extend(pictures.iter().map(|name| companions::find(source.path, name)));
    for (_, Material { surface, .. }) in &mut materials {
        // Exporters mean a matte surface by `Ns 0`. As an exponent it would spread the highlight over everything.
        if surface.shininess.take_if(|shininess| *shininess <= 0.0).is_some() {
            surface.specular = Some(Vec3::ZERO);
        }
    }
    materials
}

/// `name` without the quotes round it.
pub fn unquoted(name: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| name.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(name)
}

impl Material {
    /// Reads a statement, and tells whether it is one that we draw.
    fn set(&mut self, keyword: &str, scanner: &mut Scanner) -> Result<bool, Fault> {
        match keyword {
            "ka" => self.surface.ambient = Some(color(scanner)?),
            "kd" => self.surface.diffuse = Some(color(scanner)?),
            "ks" => self.surface.specular = Some(color(scanner)?),
            "ns" => self.surface.shininess = Some(number(scanner)?),
            "d" => {
                skip_word_if(scanner, |word| word == "-halo");
                self.surface.opacity = number(scanner)?.clamp(0.0, 1.0);
                self.has_dissolve = true;
            }
            "tr" if self.has_dissolve => {}
            "tr" => {
                // Nobody exports an invisible material: `Tr 1` comes from an exporter that means `d 1`.
                let transparency = number(scanner)?.max(0.0);
                self.surface.opacity = if transparency < 1.0 { 1.0 - transparency } else { 1.0 };
            }
            "map_kd" => self.diffuse_map = map(scanner),
            "map_ks" => self.specular_map = map(scanner),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn number(scanner: &mut Scanner) -> Result<f32, Fault> {
    let mut number = [0.0];
    scanner.numbers(&mut number, 1).map(|_| number[0] as f32)
}

/// Three numbers, or one for a grey.
fn color(scanner: &mut Scanner) -> Result<Vec3, Fault> {
    let mut color = [number(scanner)?.into(); 3];
    scanner.numbers(&mut color[1..], 0).map(|_| DVec3::from(color).as_vec3())
}

/// The picture that a `map_` statement names, past its options.
fn map(scanner: &mut Scanner) -> Option<Map> {
    const WITH_WORD: &[&str] = &["-blendu", "-blendv", "-cc", "-clamp", "-colorspace", "-imfchan", "-type"];
    const WITH_NUMBERS: &[&str] = &["-bm", "-boost", "-mm", "-o", "-s", "-t", "-texres"];
    let offset = scanner.offset();
    loop {
        if skip_word_if(scanner, |word| WITH_WORD.contains(&word)) {
            scanner.word();
        } else if skip_word_if(scanner, |word| WITH_NUMBERS.contains(&word)) {
            (0..3).all(|_| skip_word_if(scanner, |word| word.parse::<f32>().is_ok()));
        } else {
            let name = unquoted(&scanner.name()).to_owned();
            return (!name.is_empty()).then_some(Map { name, offset });
        }
    }
}

fn skip_word_if(scanner: &mut Scanner, wanted: impl Fn(&str) -> bool) -> bool {
    let mut ahead = *scanner;
    let found = ahead.word().is_some_and(wanted);
    if found {
        *scanner = ahead;
    }
    found
}
