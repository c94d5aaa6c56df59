//! The syntax of a material library. Exporters add statements freely, so unknown ones are skipped in silence,
//! and a known one that is malformed costs only itself and a warning.

use crate::scanner::{Fault, Scanner, Source};
use crate::{Model, Surface};
use glam::{DVec3, Vec3};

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

/// The library's materials by name, in order. Warnings go to `model`.
pub fn read(source: Source, model: &mut Model) -> Vec<(String, Material)> {
    let mut materials: Vec<(String, Material)> = Vec::new();
    let mut scanner = source.scanner();
    while let Some(keyword) = scanner.statement() {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            materials.push((unquoted(&scanner.name()).to_owned(), Material::default()));
        } else if let Some((_, material)) = materials.last_mut()
            && let Err(fault) = material.set(&keyword, &mut scanner)
        {
            model.warn(|| source.error(fault));
        }
    }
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
    fn set(&mut self, keyword: &str, scanner: &mut Scanner) -> Result<(), Fault> {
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
            "tr" if !self.has_dissolve => {
                // Nobody exports an invisible material: `Tr 1` comes from an exporter that means `d 1`.
                let transparency = number(scanner)?.max(0.0);
                self.surface.opacity = if transparency < 1.0 { 1.0 - transparency } else { 1.0 };
            }
            "map_kd" => self.diffuse_map = map(scanner),
            "map_ks" => self.specular_map = map(scanner),
            _ => {}
        }
        Ok(())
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
