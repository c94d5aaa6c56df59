//! The compatibility profile: old keywords, and the built-ins that core GLSL dropped.
//!
//! Each old built-in is renamed from `gl_X` to `sl_X`, and declared if it is used. Reflection shows it
//! under its old name, and the scene feeds it like any other attribute or uniform.

use super::names::{BUILT_IN, declared, listed};
use crate::Stage;
use crate::token::{Token, closing, text_at};
use std::collections::BTreeSet;

/// Old varyings: their names where they are written and where a fragment shader reads them, and their type.
const VARYINGS: [(&str, &str, &str); 4] = [
    ("FrontColor", "Color", "vec4"),
    ("FrontSecondaryColor", "SecondaryColor", "vec4"),
    ("TexCoord", "TexCoord", "vec4"),
    ("FogFragCoord", "FogFragCoord", "float"),
];

/// Old uniform structs: their variables, and their members.
const STRUCTS: [(&str, &str); 8] = [
    (
        "LightSource[8]",
        "vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; float spotExponent, \
         spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation;",
    ),
    ("FrontMaterial BackMaterial", "vec4 emission, ambient, diffuse, specular; float shininess;"),
    ("FrontLightProduct[8] BackLightProduct[8]", "vec4 ambient, diffuse, specular;"),
    ("LightModel", "vec4 ambient;"),
    ("FrontLightModelProduct BackLightModelProduct", "vec4 sceneColor;"),
    ("Fog", "vec4 color; float density, start, end, scale;"),
    ("DepthRange", "float near, far, diff;"),
    ("Point", "float size, sizeMin, sizeMax;"),
];

/// The type names that go with [`STRUCTS`].
const STRUCT_TYPES: [&str; 8] = [
    "LightSourceParameters",
    "MaterialParameters",
    "LightProducts",
    "LightModelParameters",
    "LightModelProducts",
    "FogParameters",
    "DepthRangeParameters",
    "PointParameters",
];

/// Turns `attribute`, `varying` and the old texture functions into their core forms.
pub(super) fn modernise_keywords(stage: Stage, tokens: &mut Vec<Token>) {
    let declared = declared(tokens);
    for index in 0..tokens.len() {
        let word = text_at(tokens, index);
        let next = text_at(tokens, index + 1);
        let previous = text_at(tokens, index.wrapping_sub(1));
        let modern = match word {
            _ if declared.contains(word) => continue,
            "attribute" => "in".into(),
            "varying" if matches!(next, "in" | "out") || matches!(previous, "in" | "out") => String::new(),
            "varying" => if stage == Stage::Fragment { "in" } else { "out" }.into(),
            "gl_FragDepthEXT" => "gl_FragDepth".into(),
            _ if next == "(" => match texture_function(word) {
                Some(name) => name,
                None => continue,
            },
            _ => continue,
        };
        tokens[index].text = modern;
    }
    tokens.retain(|token| !token.text.is_empty());
}

/// `texture2DProjLod` is now `textureProjLod`, and so on.
fn texture_function(word: &str) -> Option<String> {
    let word = word.trim_end_matches("EXT").trim_end_matches("ARB");
    let family = ["textureSize", "texelFetch", "texture"].into_iter().find(|family| word.starts_with(family))?;
    let rest =
        ["2DRect", "1D", "2D", "3D", "Cube"].iter().find_map(|shape| word[family.len()..].strip_prefix(shape))?;
    let variant =
        ["Proj", "Lod", "Grad", "Offset"].iter().fold(rest, |rest, part| rest.strip_prefix(part).unwrap_or(rest));
    variant.is_empty().then(|| format!("{family}{rest}"))
}

/// The members of the one interface block that carries a program's old varyings from stage to stage.
pub(super) struct OldVaryings(String);

impl OldVaryings {
    /// The block's declaration; nothing if it has no members.
    pub fn block(&self, direction: &str, instance: &str) -> String {
        if self.0.is_empty() { String::new() } else { format!("{direction} sl_Varyings {{ {} }} {instance};", self.0) }
    }

    pub fn used_by(stages: &[(Stage, Vec<Token>)]) -> Self {
        let mut used = BTreeSet::new();
        let mut coordinates = 1;
        for (stage, tokens) in stages {
            for (index, token) in tokens.iter().enumerate() {
                let Some(name) = token.text.strip_prefix("gl_") else { continue };
                let Some(member) = varying(*stage, name.strip_suffix("In").unwrap_or(name)) else { continue };
                used.insert(member);
                if member == "TexCoord" {
                    let open = if name.ends_with("In") { closing(tokens, index + 1) + 1 } else { index + 1 };
                    let literal =
                        text_at(tokens, open + 1).parse::<u8>().ok().filter(|_| text_at(tokens, open + 2) == "]");
                    coordinates = coordinates.max(literal.map_or(8, |unit| unit.min(7) + 1));
                }
            }
        }
        let member = |&(name, _, kind): &(&str, &str, &str)| match name {
            "TexCoord" => format!("{kind} {BUILT_IN}{name}[{coordinates}]; "),
            _ => format!("{kind} {BUILT_IN}{name}; "),
        };
        Self(VARYINGS.iter().filter(|(name, ..)| used.contains(name)).map(member).collect())
    }
}

/// The old varying that `gl_{name}` means in a stage.
fn varying(stage: Stage, name: &str) -> Option<&'static str> {
    VARYINGS
        .iter()
        .find(|(written, read, _)| name == if stage == Stage::Fragment { *read } else { *written })
        .map(|entry| entry.0)
}

/// Renames the old built-ins. Returns their declarations, and what has to run when `main` ends.
pub(super) fn declare_built_ins(stage: Stage, tokens: &mut Vec<Token>, old: &OldVaryings) -> (String, String) {
    drop_redeclarations(stage, tokens);
    let declared = declared(tokens);
    let mut declarations = Vec::new();
    let mut declare = |text: String| {
        if !declarations.contains(&text) {
            declarations.push(text);
        }
    };
    let mut clamped = BTreeSet::new();
    for index in 0..tokens.len() {
        let word = tokens[index].text.clone();
        if text_at(tokens, index + 1) == "(" && !declared.contains(&word) {
            for declaration in function(&word) {
                declare(declaration);
            }
        }
        let Some(name) = word.strip_prefix("gl_") else { continue };
        let per_vertex = name.strip_suffix("In").filter(|_| stage == Stage::Geometry);
        if name == "VerticesIn" {
            tokens[index].text = "gl_in.length()".into();
        } else if let Some(member) =
            per_vertex.filter(|&name| listed("Position PointSize", name) || varying(stage, name).is_some())
        {
            let prefix = if varying(stage, member).is_some() { BUILT_IN } else { "gl_" };
            let close = closing(tokens, index + 1);
            if text_at(tokens, index + 1) == "[" && close < tokens.len() {
                tokens[close].text = format!("].{prefix}{member}");
            }
            tokens[index].text = format!("{prefix}in");
        } else if let Some(member) = varying(stage, name) {
            if text_at(tokens, index.wrapping_sub(1)) == "." {
                // `gl_in[i].gl_FrontColor` moves to our block.
                if let Some(array) = tokens[..index].iter_mut().rfind(|token| listed("gl_in gl_out", &token.text)) {
                    array.text = array.text.replace("gl_", BUILT_IN);
                }
            } else if stage == Stage::Vertex && member.ends_with("Color") {
                clamped.insert(member);
            }
            tokens[index].text = format!("{BUILT_IN}{member}");
        } else if let Some(declaration) = variable(stage, name) {
            declare(declaration);
            tokens[index].text = format!("{BUILT_IN}{name}");
        }
    }
    // An edited `]` becomes a token of its own again, for the passes that count brackets.
    *tokens =
        tokens.iter().flat_map(|token| crate::token::pieces(&token.text).map(|text| token.beside(text))).collect();
    declare(match stage {
        Stage::Vertex => old.block("out", ""),
        Stage::Fragment => old.block("in", ""),
        Stage::TessControl => old.block("in", "sl_in[]") + &old.block("out", "sl_out[]"),
        _ => old.block("in", "sl_in[]") + &old.block("out", ""),
    });
    // The compatibility profile clamps a vertex's colours.
    let clamp = |name| format!("{BUILT_IN}{name} = clamp({BUILT_IN}{name}, 0.0, 1.0); ");
    (declarations.join(" "), clamped.into_iter().map(clamp).collect())
}

/// Drops lines like `varying vec4 gl_TexCoord[2];`, since we declare those ourselves.
fn drop_redeclarations(stage: Stage, tokens: &mut Vec<Token>) {
    for index in 2..tokens.len() {
        let is_old = |name: &str| {
            varying(stage, name).is_some() || variable(stage, name).is_some() || listed("Position PointSize", name)
        };
        if tokens[index].text.strip_prefix("gl_").is_some_and(is_old)
            && listed("in out uniform", &tokens[index - 2].text)
        {
            let end = crate::token::find_outside_brackets(tokens, index, &[";"]);
            let start = tokens[..index].iter().rposition(|token| listed("; }", &token.text)).map_or(0, |at| at + 1);
            for token in tokens[start..end].iter_mut() {
                token.text.clear();
            }
        }
    }
    tokens.retain(|token| !token.text.is_empty());
}

/// The declarations that a call of an old function needs.
fn function(name: &str) -> Vec<String> {
    let overloads = |define: &dyn Fn(&str) -> String| ["float", "vec2", "vec3", "vec4"].map(define).to_vec();
    match name {
        "ftransform" => {
            let mut needed = Vec::from_iter(
                ["Vertex", "ModelViewProjectionMatrix"].iter().filter_map(|name| variable(Stage::Vertex, name)),
            );
            needed.push("vec4 ftransform() { return sl_ModelViewProjectionMatrix * sl_Vertex; }".into());
            needed
        }
        "saturate" => overloads(&|kind| format!("{kind} saturate({kind} x) {{ return clamp(x, 0.0, 1.0); }}")),
        "shadow1D" | "shadow2D" | "shadow1DProj" | "shadow2DProj" => {
            let (lookup, point) = if name.ends_with("Proj") { ("textureProj", "vec4") } else { ("texture", "vec3") };
            vec![format!(
                "vec4 {name}(sampler{}Shadow s, {point} p) {{ return vec4(vec3({lookup}(s, p)), 1.0); }}",
                &name[6..8]
            )]
        }
        // Drivers never implemented these, and GLSL 440 settles that they give 0.
        "noise1" => overloads(&|kind| format!("float noise1({kind} x) {{ return 0.0; }}")),
        "noise2" | "noise3" | "noise4" => {
            overloads(&|kind| format!("vec{0} {name}({kind} x) {{ return vec{0}(0.0); }}", &name[5..]))
        }
        _ => Vec::new(),
    }
}

/// The declaration that stands in for `gl_{name}`, if that is an old built-in of the stage.
fn variable(stage: Stage, name: &str) -> Option<String> {
    let matrix = name.trim_end_matches("Transpose").trim_end_matches("Inverse");
    let (kind, suffix) = match (stage, name) {
        (Stage::Vertex, "Vertex" | "Color" | "SecondaryColor") => ("in vec4", ""),
        (Stage::Vertex, _)
            if name.strip_prefix("MultiTexCoord").is_some_and(|unit| listed("0 1 2 3 4 5 6 7", unit)) =>
        {
            ("in vec4", "")
        }
        (Stage::Vertex, "Normal") => ("in vec3", ""),
        (Stage::Vertex, "FogCoord") => ("in float", ""),
        (Stage::Fragment, "FragColor") => ("layout(location = 0) out vec4", ""),
        (Stage::Fragment, "FragData") => ("layout(location = 0) out vec4", "[8]"),
        (_, "ClipVertex" | "BackColor" | "BackSecondaryColor") => ("vec4", ""),
        (_, "MaxLights" | "MaxTextureCoords" | "MaxTextureUnits" | "MaxClipPlanes") => ("const int", " = 8"),
        (_, "NormalMatrix") => ("uniform mat3", ""),
        (_, "NormalScale") => ("uniform float", ""),
        _ if listed("ModelViewMatrix ProjectionMatrix ModelViewProjectionMatrix", matrix) => ("uniform mat4", ""),
        _ if matrix == "TextureMatrix" => ("uniform mat4", "[8]"),
        (_, "ClipPlane" | "TextureEnvColor") => ("uniform vec4", "[8]"),
        _ => {
            let declares =
                |variables: &str| variables.split(' ').any(|variable| variable.trim_end_matches("[8]") == name);
            let ((variables, members), kind) =
                STRUCTS.iter().zip(STRUCT_TYPES).find(|((variables, _), kind)| declares(variables) || *kind == name)?;
            let variables =
                variables.split(' ').map(|variable| format!("uniform {BUILT_IN}{kind} {BUILT_IN}{variable}; "));
            return Some(format!("struct {BUILT_IN}{kind} {{ {members} }}; {}", String::from_iter(variables)));
        }
    };
    Some(format!("{kind} {BUILT_IN}{name}{suffix};"))
}
