//! What the lighting declares that it reports, with `#pragma report PART=NAME`.

use shadelab_base::choices;
use shadelab_glsl::Program;
use shadelab_scene::embedded::LIGHTING;

choices! {
    /// `Function` is called for each light, and `SeesBack` is a function too. The rest are variables.
    Part {
        Function = "function", Index = "index", Light = "light", Material = "material", SeesBack = "sees_back",
        Point = "point", Normal = "normal", ToLight = "to_light", ToEye = "to_eye", Mirrored = "mirrored",
        Halfway = "halfway", Distance = "distance", DistanceSquared = "distance_squared", Attenuation = "attenuation",
        Spot = "spot", AxisCosine = "axis_cosine", Facing = "facing", HighlightCosine = "highlight_cosine",
        Highlight = "highlight", Ambient = "ambient", Diffuse = "diffuse", Specular = "specular",
    }
}

/// The name that each part has in one program.
pub(crate) struct Reported<'a>(Vec<(&'a str, &'a str)>);

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let declarations = text.lines().filter_map(|line| line.trim().strip_prefix("#pragma report "));
    declarations.flat_map(str::split_whitespace).filter_map(|pair| pair.split_once('='))
}

impl<'a> Reported<'a> {
    /// What a copy of the lighting does not declare has the name that it has in the built-in one.
    pub fn of(program: &'a Program) -> Self {
        let files = program.shaders.iter().flat_map(|shader| shader.map.files()).map(|file| &*file.text);
        Self(files.chain(LIGHTING.iter().map(|&(_, text)| text)).flat_map(pairs).collect())
    }

    pub fn name(&self, part: Part) -> &'a str {
        self.0.iter().find(|(word, _)| *word == part.word()).map_or("", |(_, name)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_lighting_declares_each_part_once_under_a_name_that_its_code_has() {
        let declared = Vec::from_iter(LIGHTING.iter().flat_map(|(_, text)| pairs(text).map(move |pair| (pair, text))));
        for part in Part::WORDS {
            let [((_, name), text)] = Vec::from_iter(declared.iter().filter(|((word, _), _)| word == part))[..] else {
                panic!("`{part}` is not declared once")
            };
            let code = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split("//").next());
            let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            assert!(words.any(|word| word == *name), "`{part}` is declared as `{name}`, which the code lacks");
        }
        assert_eq!(declared.len(), Part::ALL.len());
    }
}
