//! The uniforms that are fed because of their names.

use crate::placed::Placed;
use crate::quantity::Quantity;
use crate::world::Moment;
use glam::{Mat3, Mat4, Vec3};
use shadelab_scene::{Color, Diffuse, Light, LightType};

/// How to work a uniform out.
#[derive(Clone, Copy)]
pub(crate) enum BuiltIn {
    Frame(fn(&Moment) -> Quantity),
    /// As `Frame`, for what changes with the time, or with the mouse.
    Clock(fn(&Moment) -> Quantity),
    Mouse(fn(&Moment) -> Quantity),
    /// The size of the texture of the sampler at that index, which is known only once that is loaded.
    TextureSize(usize),
    Object(fn(&Moment, &Placed) -> Quantity),
    /// One of the old matrices.
    Matrix {
        matrix: fn(&Moment, &Placed) -> Mat4,
        inverted: bool,
        transposed: bool,
    },
    /// A member of the light at an index among those that are on.
    Light(usize, fn(&Moment, &Light) -> Quantity),
    /// A member of an old light, by its index among all the scene's.
    OldLight(usize, fn(&Moment, &Light) -> Quantity),
    /// The old product of a light's and the material's colour.
    Product(usize, fn(&Light, &Placed) -> Vec3),
}

impl BuiltIn {
    pub fn is_per_object(self) -> bool {
        matches!(self, Self::Object(_) | Self::Matrix { .. } | Self::Product(..))
    }

    /// Its value; none for a light that is not there, which stays all zeros.
    pub fn value(self, moment: &Moment, placed: &Placed) -> Option<Quantity> {
        let old_light = |index: usize| moment.world.lights.get(index).filter(|light| light.on);
        Some(match self {
            Self::Frame(value) | Self::Clock(value) | Self::Mouse(value) => value(moment),
            Self::TextureSize(_) => return None,
            Self::Object(value) => value(moment, placed),
            Self::Matrix { matrix, inverted, transposed } => {
                let matrix = if inverted { matrix(moment, placed).inverse() } else { matrix(moment, placed) };
                (if transposed { matrix.transpose() } else { matrix }).into()
            }
            Self::Light(index, value) => value(moment, moment.world.light_on(index)?),
            Self::OldLight(index, value) => value(moment, old_light(index).unwrap_or(&dark())),
            Self::Product(index, product) => product(old_light(index)?, placed).into(),
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        if let Some((array, rest)) = name.split_once('[') {
            let (index, member) = rest.split_once(']')?;
            let index = index.parse().ok()?;
            let member = member.trim_start_matches('.');
            return match array {
                "u_lights" => Some(Self::Light(index, light_member(member)?)),
                "gl_LightSource" => Some(Self::OldLight(index, old_light_member(member)?)),
                "gl_FrontLightProduct" | "gl_BackLightProduct" => Some(Self::Product(index, product(member)?)),
                _ => array.starts_with("gl_TextureMatrix").then_some(Self::Frame(|_| Mat4::IDENTITY.into())),
            };
        }
        if let Some(("u_material" | "gl_FrontMaterial" | "gl_BackMaterial", member)) = name.split_once('.') {
            return material_member(member).map(Self::Object);
        }
        let (transposed, base) = name.strip_suffix("Transpose").map_or((false, name), |base| (true, base));
        let (inverted, base) = base.strip_suffix("Inverse").map_or((false, base), |base| (true, base));
        let old = |matrix| Self::Matrix { matrix, inverted, transposed };
        Some(match base {
            "gl_ModelViewMatrix" => old(|moment, placed| placed.view_from_model(moment)),
            "gl_ProjectionMatrix" => old(|moment, _| moment.matrices.clip_from_view),
            "gl_ModelViewProjectionMatrix" => {
                old(|moment, placed| moment.matrices.clip_from_view * placed.view_from_model(moment))
            }
            _ if base != name => return None,
            "u_model" | "model" => Self::Object(|_, placed| placed.world_from_model.into()),
            "u_normal_matrix" => Self::Object(|_, placed| normal_matrix(placed.world_from_model).into()),
            "gl_NormalMatrix" => Self::Object(|moment, placed| normal_matrix(placed.view_from_model(moment)).into()),
            "u_tint" => Self::Object(|_, placed| placed.tint.into()),
            "u_opacity" => Self::Object(|_, placed| placed.opacity.into()),
            "u_handedness" => {
                Self::Object(|_, placed| Mat3::from_mat4(placed.world_from_model).determinant().signum().into())
            }
            "u_view" | "view" => Self::Frame(|moment| moment.matrices.view_from_world.into()),
            "u_projection" | "projection" => Self::Frame(|moment| moment.matrices.clip_from_view.into()),
            "u_view_projection" => Self::Frame(|moment| moment.matrices.clip_from_world().into()),
            "u_eye" | "viewPos" => Self::Frame(|moment| moment.view.position.into()),
            "u_time" => Self::Clock(|moment| (moment.world.time as f32).into()),
            "u_resolution" => Self::Frame(|moment| Quantity::vector(&moment.run.size.map(|side| side as f32))),
            "u_frame" => Self::Clock(|moment| (moment.world.frame_number as f32).into()),
            "Timer" => Self::Clock(|moment| {
                let periods = moment.world.time / moment.world.scene.settings.timer_period;
                (periods.rem_euclid(1.0) as f32).into()
            }),
            "gl_NormalScale" | "gl_DepthRange.far" | "gl_DepthRange.diff" | "gl_Fog.density" | "gl_Fog.end"
            | "gl_Fog.scale" | "gl_Point.size" => Self::Frame(|_| 1f32.into()),
            "gl_LightModel.ambient"
            | "gl_FrontLightModelProduct.sceneColor"
            | "gl_BackLightModelProduct.sceneColor" => Self::Frame(|_| Vec3::ZERO.into()),
            _ => return None,
        })
    }
}

/// The inverse transpose.
pub(crate) fn normal_matrix(matrix: Mat4) -> Mat3 {
    glam::DMat3::from_mat4(matrix.as_dmat4()).inverse().transpose().as_mat3()
}

fn dark() -> Light {
    Light {
        r#type: LightType::Directional,
        direction: Vec3::NEG_Z,
        diffuse: Color::BLACK,
        specular: Color::BLACK,
        ..Light::default()
    }
}

fn diffuse(placed: &Placed) -> Vec3 {
    if let Diffuse::Color(color) = placed.colors.diffuse { color.0 } else { Vec3::ONE }
}

pub(crate) fn material_member(member: &str) -> Option<fn(&Moment, &Placed) -> Quantity> {
    Some(match member {
        "ambient" => |_, placed| placed.colors.ambient.0.into(),
        "diffuse" => |_, placed| diffuse(placed).into(),
        "specular" => |_, placed| placed.colors.specular.0.into(),
        "shininess" => |_, placed| placed.colors.shininess.into(),
        "emission" => |_, _| Vec3::ZERO.into(),
        _ => return None,
    })
}

fn product(term: &str) -> Option<fn(&Light, &Placed) -> Vec3> {
    Some(match term {
        "ambient" => |light, placed| light.ambient.0 * placed.colors.ambient.0,
        "diffuse" => |light, placed| light.diffuse.0 * diffuse(placed),
        "specular" => |light, placed| light.specular.0 * placed.colors.specular.0,
        _ => return None,
    })
}

fn cosine(degrees: f32) -> Quantity {
    (libm::cos(f64::from(degrees).to_radians()) as f32).into()
}

/// The members of `Light` in `lighting.glsl`.
pub(crate) fn light_member(member: &str) -> Option<fn(&Moment, &Light) -> Quantity> {
    Some(match member {
        "position" => |moment, light| light.position_at(moment.world.time).into(),
        "direction" => |_, light| Quantity::direction(light.direction.normalize_or_zero()),
        "ambient" => |_, light| light.ambient.0.into(),
        "diffuse" => |_, light| light.diffuse.0.into(),
        "specular" => |_, light| light.specular.0.into(),
        "attenuation" => |_, light| light.attenuation.into(),
        "range" => |_, light| light.range.unwrap_or(0.0).into(),
        "exponent" => |_, light| light.exponent.into(),
        "cos_cutoff" => |_, light| cosine(light.cutoff),
        "cos_inner" => |_, light| cosine(light.inner.unwrap_or(light.cutoff)),
        "type" => |_, light| f32::from(light.r#type as u8).into(),
        _ => return None,
    })
}

/// The members of `gl_LightSource`, which are in eye space.
fn old_light_member(member: &str) -> Option<fn(&Moment, &Light) -> Quantity> {
    fn position(moment: &Moment, light: &Light) -> glam::Vec4 {
        moment.matrices.view_from_world
            * if light.r#type == LightType::Directional {
                -light.direction.normalize().extend(0.0)
            } else {
                light.position_at(moment.world.time).extend(1.0)
            }
    }
    fn cutoff(light: &Light) -> f32 {
        if light.r#type == LightType::Spot { light.cutoff } else { 180.0 }
    }
    Some(match member {
        "ambient" | "diffuse" | "specular" => return light_member(member),
        "position" => |moment, light| Quantity::vector(&position(moment, light).to_array()),
        "halfVector" => |moment, light| {
            Quantity::direction((position(moment, light).truncate().normalize_or_zero() + Vec3::Z).normalize_or_zero())
        },
        "spotDirection" => |moment, light| {
            moment.matrices.view_from_world.transform_vector3(light.direction.normalize_or_zero()).into()
        },
        "spotExponent" => return light_member("exponent"),
        "spotCutoff" => |_, light| cutoff(light).into(),
        "spotCosCutoff" => |_, light| cosine(cutoff(light)),
        "constantAttenuation" => |_, light| light.attenuation.x.into(),
        "linearAttenuation" => |_, light| light.attenuation.y.into(),
        "quadraticAttenuation" => |_, light| light.attenuation.z.into(),
        _ => return None,
    })
}
